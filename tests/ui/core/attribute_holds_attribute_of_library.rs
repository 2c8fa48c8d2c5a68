use ecs_core::prelude::*;

type Trail = Vec<physics::Position>;

#[attribute]
struct Snake(Trail);

fn main() {}
