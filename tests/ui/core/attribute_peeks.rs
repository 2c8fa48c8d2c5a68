use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute(peeks = Position)]
struct Shadow;

fn main() {}
