use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior]
struct Lead<T = Entity>(T);

fn main() {}
