use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[behavior(reads = (Position, Velocity))]
struct Aim;

fn main() {}
