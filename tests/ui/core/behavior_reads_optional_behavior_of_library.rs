use ecs_core::prelude::*;

#[behavior(reads = Option<physics::Fall>)]
struct Glide;

fn main() {}
