use ecs_core::prelude::*;

#[event(game)]
struct Died;

#[attribute(posts = Died)]
struct Health(i32);

fn main() {}
