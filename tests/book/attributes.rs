use ecs_core::prelude::*;

// ANCHOR: guard
#[event]
struct Died;

#[attribute(guarded, watched, posts = Died)]
#[derive(Clone, Debug, PartialEq)]
struct Health(i32);

impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.clamp(0, 100);
    }

    fn notify(&self, before: &Self, cx: &mut Cx<Self>) {
        if before.0 > 0 && self.0 == 0 {
            cx.post(Died);
        }
    }
}

#[behavior(writes = Health)]
struct Bleed;

impl Update for Bleed {
    fn update(&mut self, mut me: Me<Self>, _: &mut Cx<Self>) {
        me.health.modify(|health| health.0 -= 60);
    }
}
// ANCHOR_END: guard

// ANCHOR: watch
#[behavior(on = Changed<Health>)]
#[derive(Default)]
struct DamageNumbers(Vec<i32>);

impl On<Changed<Health>> for DamageNumbers {
    fn on(&mut self, change: &Changed<Health>, _: Me<Self>, _: &mut Cx<Self>) {
        self.0.push(change.after.0 - change.before.0);
    }
}

#[world(attributes = Health, outputs = Died, schedule = (Bleed, DamageNumbers))]
struct Game;

#[test]
fn writes_are_repaired_and_announced() {
    let mut game = Game::new();
    let orc = game.spawn((Health(999), Bleed, DamageNumbers::default()));
    assert_eq!(game.get(orc), Some(&Health(100)));

    for _ in 0..3 {
        game.tick(1.0).unwrap();
    }
    // The third write left the value at 0, so it was no change.
    assert_eq!(game.get::<DamageNumbers>(orc).unwrap().0, [-60, -40]);
    assert_eq!(game.drain::<Died>().count(), 1);
}
// ANCHOR_END: watch
