use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(posts = Detached)]
struct Quit;

fn main() {}
