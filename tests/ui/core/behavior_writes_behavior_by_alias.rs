use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

type Other = Chase;

#[behavior(writes = Other)]
struct Flee;

fn main() {}
