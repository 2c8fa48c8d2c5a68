use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(intercepts = Hit)]
struct Shield;

fn main() {}
