use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior(inserts = Chase)]
struct Patrol;

fn main() {}
