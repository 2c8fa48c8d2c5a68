use ecs_core::prelude::*;

#[attribute(name = "hit_points")]
struct Health(i32);

fn main() {}
