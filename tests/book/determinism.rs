use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[resource]
#[derive(Default)]
struct Input(f32);

#[behavior(reads = Input, writes = Position)]
struct Drift;

impl Update for Drift {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += (me.input.0 + cx.rng().fraction()) * cx.dt();
    }
}

#[world(attributes = Position, resources = Input, schedule = Drift)]
struct Game;

// ANCHOR: replay
fn replay(seed: u64, inputs: &[f32], threads: usize) -> Vec<(Entity, u32)> {
    let mut game = Game::new();
    game.set_seed(seed);
    game.set_threads(threads);
    game.spawn_batch((0..2000).map(|_| (Position(0.0), Drift)));
    for &input in inputs {
        game.resource_mut::<Input>().0 = input;
        game.tick(1.0 / 60.0).unwrap();
    }
    game.query::<(Entity, &Position)>().map(|(entity, at)| (entity, at.0.to_bits())).collect()
}

#[test]
fn a_seed_and_the_inputs_are_a_replay() {
    let inputs = [1.0, 1.0, 0.0, -1.0, 0.5, 0.0];
    assert_eq!(replay(7, &inputs, 1), replay(7, &inputs, 4));
    assert_ne!(replay(7, &inputs, 1), replay(8, &inputs, 1));
}
// ANCHOR_END: replay
