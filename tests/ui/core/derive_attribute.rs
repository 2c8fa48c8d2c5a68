use ecs_core::prelude::*;

#[derive(Attribute)]
struct Position(f32);

#[behavior(writes = Position)]
struct Drift;

fn main() {}
