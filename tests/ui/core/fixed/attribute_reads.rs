use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

// ANCHOR: fix
#[behavior(reads = Position)]
struct Shadow;
// ANCHOR_END: fix

fn main() {}
