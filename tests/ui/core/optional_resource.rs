use ecs_core::prelude::*;

#[resource]
#[derive(Default)]
struct Score(u32);

#[behavior(reads = Option<Score>)]
struct Boast;

fn main() {}
