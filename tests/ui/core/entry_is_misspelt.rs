use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(writes = Positon)]
struct Drift;

fn main() {}
