use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

fn main() {}
