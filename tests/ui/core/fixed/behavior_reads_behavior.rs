use ecs_core::prelude::*;

#[attribute]
struct Chase;

#[behavior(reads = Chase)]
struct Flee;

fn main() {}
