use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior(reads = Chase)]
struct Flee;

fn main() {}
