use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(writes = Position)]
struct Drift;

impl Update for Drift {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[prefab(requires = Position)]
struct Adrift(Drift);

#[world(attributes = Position, schedule = Drift)]
struct Game;

fn main() {
    Game::new().spawn(Adrift(Drift));
}
