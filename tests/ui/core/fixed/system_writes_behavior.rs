use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

#[system(writes = Position)]
struct Director;

fn main() {}
