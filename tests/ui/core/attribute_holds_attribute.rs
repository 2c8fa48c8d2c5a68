use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Home {
    at: Position,
}

fn main() {}
