use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(peeks = Position)]
struct Shadow;

fn main() {}
