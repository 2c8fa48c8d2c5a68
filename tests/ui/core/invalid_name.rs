use ecs_core::prelude::*;

#[attribute(name = "hit points")]
struct Health(i32);

fn main() {}
