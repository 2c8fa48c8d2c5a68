use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[event]
struct Hit;

#[behavior(posts = Chase)]
struct Flee;

fn main() {}
