use ecs_core::prelude::*;

// ANCHOR: fix
use physics::{Movement, Physics, Position, Velocity};

#[world(schedule = ..Physics)]
struct Game;

fn main() {
    Game::new().spawn((Position(0), Velocity(1), Movement));
}
// ANCHOR_END: fix
