use ecs_core::prelude::*;

#[behavior]
struct Chase;

// ANCHOR: fix
#[attribute]
struct Target(Entity);

#[behavior(reads = Target)]
struct Flee;
// ANCHOR_END: fix

fn main() {}
