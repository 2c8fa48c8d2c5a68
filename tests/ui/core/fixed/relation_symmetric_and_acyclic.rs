use ecs_core::relations::*;

// ANCHOR: fix
#[relation(symmetric)]
struct Allied;
// ANCHOR_END: fix

fn main() {}
