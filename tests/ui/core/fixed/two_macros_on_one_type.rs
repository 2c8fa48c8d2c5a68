use ecs_core::prelude::*;

#[attribute]
struct Wind(f32);

fn main() {}
