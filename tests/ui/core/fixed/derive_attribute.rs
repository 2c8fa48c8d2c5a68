use ecs_core::prelude::*;

// ANCHOR: fix
#[attribute]
struct Position(f32);
// ANCHOR_END: fix

#[behavior(writes = Position)]
struct Drift;

fn main() {}
