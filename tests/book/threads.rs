use ecs_core::prelude::*;

#[attribute]
struct Fuel(u32);

#[resource]
#[derive(Default)]
struct Wrecks(u32);

// ANCHOR: tally
#[event(game)]
struct RanDry;

#[behavior(writes = Fuel, posts = RanDry)]
struct Engine;

impl Update for Engine {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if me.fuel.0 == 1 {
            cx.post(RanDry);
        }
        me.fuel.0 = me.fuel.0.saturating_sub(1);
    }
}

#[system(writes = Wrecks, on = RanDry)]
struct CountWrecks;

impl On<RanDry> for CountWrecks {
    fn on(&mut self, _: &RanDry, me: Me<Self>, _: &mut Cx<Self>) {
        me.wrecks.0 += 1;
    }
}
// ANCHOR_END: tally

#[world(attributes = Fuel, resources = Wrecks, events = RanDry, schedule = (Engine, CountWrecks))]
struct Game;

// ANCHOR: ask
#[test]
fn engines_can_use_threads() {
    assert!(Game::blueprint().get("Engine").unwrap().threads);
}
// ANCHOR_END: ask

#[test]
fn every_wreck_is_counted() {
    let mut game = Game::new();
    game.set_threads(2);
    game.spawn_batch((0..1000).map(|at| (Fuel(at % 10), Engine)));
    (0..3).for_each(|_| game.tick(1.0).unwrap());
    assert_eq!(game.resource::<Wrecks>().0, 300);
}
