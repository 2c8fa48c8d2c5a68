use ecs_core::prelude::*;

#[behavior]
struct Chase;

// ANCHOR: fix
#[prefab]
struct Hunting(Chase);

#[behavior(spawns = Hunting)]
struct Patrol;
// ANCHOR_END: fix

fn main() {}
