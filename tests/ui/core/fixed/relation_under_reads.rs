use ecs_core::prelude::*;
use ecs_core::relations::*;

#[relation]
struct Targets;

// ANCHOR: fix
#[behavior(peeks = Targets)]
struct Hunt;
// ANCHOR_END: fix

fn main() {}
