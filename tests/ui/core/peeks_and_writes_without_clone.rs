use ecs_core::prelude::*;

#[attribute]
struct Heading(f32);

#[behavior(writes = Heading, peeks = Heading)]
struct Flock;

fn main() {}
