use ecs_core::prelude::*;

// ANCHOR: fix
#[attribute]
#[derive(Clone)]
struct Heading(f32);
// ANCHOR_END: fix

#[behavior(writes = Heading, peeks = Heading)]
struct Flock;

fn main() {}
