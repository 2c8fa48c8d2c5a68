use ecs_core::prelude::*;

#[behavior(reads = Option<physics::Velocity>)]
struct Glide;

fn main() {}
