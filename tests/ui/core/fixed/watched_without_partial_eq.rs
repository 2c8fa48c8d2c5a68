use ecs_core::prelude::*;

#[attribute(watched)]
#[derive(Clone, PartialEq)]
struct Health(i32);

fn main() {}
