use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[behavior(reads = Velocity, writes = Position)]
struct Movement;

impl Update for Movement {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

// ANCHOR: fix
#[world(attributes = (Position, Velocity), schedule = Movement)]
struct Game;
// ANCHOR_END: fix

fn main() {
    Game::new().spawn(Position(0.0));
}
