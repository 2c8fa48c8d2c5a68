use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

// ANCHOR: fix
#[world(attributes = (Position, Velocity))]
struct Game;
// ANCHOR_END: fix

fn main() {
    Game::new().spawn((Position(0.0), Velocity(1.0)));
}
