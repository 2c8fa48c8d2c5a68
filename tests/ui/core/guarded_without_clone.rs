use ecs_core::prelude::*;

#[attribute(guarded)]
struct Health(i32);

impl Guard for Health {}

fn main() {}
