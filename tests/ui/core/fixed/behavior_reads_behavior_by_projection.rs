use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

trait Hunter {
    type Brain;
}

impl Hunter for () {
    type Brain = Position;
}

#[behavior(reads = <() as Hunter>::Brain)]
struct Flee;

fn main() {}
