use ecs_core::prelude::*;

#[event(game)]
struct GameOver;

fn main() {}
