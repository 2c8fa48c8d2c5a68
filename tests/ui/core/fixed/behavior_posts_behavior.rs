use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[event]
struct Hit;

#[behavior(posts = Hit)]
struct Flee;

fn main() {}
