use ecs_core::prelude::*;

#[resource]
struct Pool([physics::Body; 4]);

fn main() {}
