use ecs_core::prelude::*;

#[resource]
#[derive(Default)]
struct Score(u32);

#[world(attributes = Score)]
struct Game;

fn main() {}
