use ecs_core::prelude::*;

// ANCHOR: roll
#[attribute]
struct Position(i32);

#[behavior(writes = Position)]
struct Stagger;

impl Update for Stagger {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if cx.rng().chance(0.5) {
            me.position.0 += cx.rng().range(-10..=10);
        }
    }
}
// ANCHOR_END: roll

#[behavior]
struct Hiccup(u64);

impl Update for Hiccup {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = cx.rng().bits();
    }
}

#[world(attributes = Position, schedule = (Hiccup, Stagger))]
struct Game;

// ANCHOR: independent
#[test]
fn other_behaviors_do_not_disturb_a_stream() {
    let walk = |seed, hiccups| {
        let mut game = Game::new();
        game.set_seed(seed);
        let sailor = game.spawn((Position(0), Stagger));
        if hiccups {
            game.insert(sailor, Hiccup(0)).unwrap(); // It rolls too, before `Stagger`.
        }
        (0..100).for_each(|_| game.tick(0.1).unwrap());
        game.get::<Position>(sailor).unwrap().0
    };
    assert_eq!(walk(1, false), walk(1, true));
    assert_ne!(walk(1, false), walk(2, false));
}
// ANCHOR_END: independent
