use ecs_core::prelude::*;

// ANCHOR: subject
#[attribute]
#[derive(Debug, PartialEq)]
struct Ammo(u32);

#[event]
struct Trigger;

#[event(game)]
#[derive(Debug, PartialEq)]
struct Noise(u8);

#[behavior(writes = Ammo, on = Trigger, posts = Noise)]
struct Rifle;

impl On<Trigger> for Rifle {
    fn on(&mut self, _: &Trigger, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Noise(if me.ammo.0 > 0 { 9 } else { 1 }));
        me.ammo.0 = me.ammo.0.saturating_sub(1);
    }
}
// ANCHOR_END: subject

// ANCHOR: small
#[test]
fn an_empty_rifle_only_clicks() {
    #[world(attributes = Ammo, events = Trigger, outputs = Noise, schedule = Rifle)]
    struct Range;

    let mut range = Range::new();
    let rifle = range.spawn((Ammo(0), Rifle));
    range.send(rifle, Trigger);
    range.flush().unwrap();
    assert!(range.drain::<Noise>().eq([(None, Noise(1))]));
}
// ANCHOR_END: small

#[world(attributes = Ammo, events = (Trigger, Noise), schedule = Rifle)]
struct Game;

// ANCHOR: trial
#[test]
fn a_shot_is_loud_and_costs_a_round() {
    use ecs_core::Trial;

    let mut game = Game::new();
    let rifle = game.spawn((Ammo(5), Rifle));
    let mut requests = game.trial_event::<Rifle, _>(Some(rifle), Trigger);
    assert_eq!(requests.posted::<Noise>(), [(None, &Noise(9))]);
    assert_eq!(game.get(rifle), Some(&Ammo(4)));
}
// ANCHOR_END: trial
