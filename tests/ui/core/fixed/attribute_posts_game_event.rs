use ecs_core::prelude::*;

// ANCHOR: fix
#[event]
struct Died;
// ANCHOR_END: fix

#[attribute(posts = Died)]
struct Health(i32);

fn main() {}
