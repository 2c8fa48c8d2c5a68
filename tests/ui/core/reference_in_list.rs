use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(writes = &mut Position)]
struct Drift;

fn main() {}
