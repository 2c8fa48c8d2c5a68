use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[attribute(writes = (Position, Velocity))]
struct Shadow;

fn main() {}
