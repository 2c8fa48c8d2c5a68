use ecs_core::prelude::*;

#[attribute]
#[resource]
struct Wind(f32);

fn main() {}
