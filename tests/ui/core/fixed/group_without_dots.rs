use ecs_core::prelude::*;

// ANCHOR: fix
#[world(schedule = ..physics::Physics)]
struct Game;
// ANCHOR_END: fix

fn main() {}
