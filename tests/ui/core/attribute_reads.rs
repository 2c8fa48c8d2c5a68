use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute(reads = Position)]
struct Shadow;

fn main() {}
