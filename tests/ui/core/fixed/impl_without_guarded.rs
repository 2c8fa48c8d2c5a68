use ecs_core::prelude::*;

// ANCHOR: fix
#[attribute(guarded)]
#[derive(Clone)]
struct Health(i32);
// ANCHOR_END: fix

impl Guard for Health {}

fn main() {}
