use ecs_core::prelude::*;

#[attribute(guarded)]
#[derive(Clone)]
struct Health(i32);

impl Guard for Health {}

fn main() {}
