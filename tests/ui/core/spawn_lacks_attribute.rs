use ecs_core::prelude::*;
use physics::{Movement, Physics, Position};

#[world(schedule = ..Physics)]
struct Game;

fn main() {
    Game::new().spawn((Position(0), Movement));
}
