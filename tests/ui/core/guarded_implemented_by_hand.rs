use ecs_core::prelude::*;

#[attribute]
#[derive(Clone)]
struct Health(i32);

impl ecs_core::__private::IsGuarded for Health {}

impl Guard for Health {}

fn main() {}
