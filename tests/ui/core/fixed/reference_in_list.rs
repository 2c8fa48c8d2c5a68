use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(writes = Position)]
struct Drift;

fn main() {}
