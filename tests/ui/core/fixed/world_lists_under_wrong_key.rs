use ecs_core::prelude::*;

#[resource]
#[derive(Default)]
struct Score(u32);

// ANCHOR: fix
#[world(resources = Score)]
struct Game;
// ANCHOR_END: fix

fn main() {}
