use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

impl Update for Chase {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[behavior(reads = Chase)]
struct Flee;

impl Update for Flee {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Position, schedule = (Chase, Flee))]
struct Game;

fn main() {
    Game::new().spawn((Position(0.0), Chase, Flee));
}
