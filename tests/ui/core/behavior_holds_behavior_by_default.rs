use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior]
struct Lead<T = Chase>(T);

fn main() {}
