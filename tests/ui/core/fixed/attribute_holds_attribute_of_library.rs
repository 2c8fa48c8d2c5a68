use ecs_core::prelude::*;

type Trail = Vec<i32>;

#[attribute]
struct Snake(Trail);

fn main() {}
