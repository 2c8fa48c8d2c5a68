use ecs_core::prelude::*;

#[attribute(watched)]
#[derive(Clone)]
struct Health(i32);

fn main() {}
