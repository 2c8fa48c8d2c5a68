use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(posts = Hit)]
struct Quit;

fn main() {}
