use ecs_core::prelude::*;

#[resource]
#[derive(Default)]
struct Score(u32);

#[behavior(reads = Score)]
struct Boast;

fn main() {}
