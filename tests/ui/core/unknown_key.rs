use ecs_core::prelude::*;

#[event(broadcast)]
struct GameOver;

fn main() {}
