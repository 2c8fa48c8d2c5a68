use ecs_core::prelude::*;

#[resource]
struct Pool([physics::Position; 4]);

fn main() {}
