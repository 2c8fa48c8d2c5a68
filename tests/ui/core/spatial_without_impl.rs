use ecs_core::prelude::*;

#[attribute(spatial)]
struct Position(f32);

fn main() {}
