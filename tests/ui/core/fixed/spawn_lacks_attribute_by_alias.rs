use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

type Place = Position;

#[behavior(writes = Place)]
struct Drift;

impl Update for Drift {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Position, schedule = Drift)]
struct Game;

fn main() {
    Game::new().spawn_batch([(Drift, Position(0.0))]);
}
