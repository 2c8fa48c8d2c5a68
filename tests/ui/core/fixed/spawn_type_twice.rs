use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

// ANCHOR: listed
#[world(attributes = (Position, Velocity))]
struct Game;
// ANCHOR_END: listed

// ANCHOR: fix
fn main() {
    Game::new().spawn((Position(0.0), Velocity(1.0)));
}
// ANCHOR_END: fix
