use ecs_core::prelude::*;

// ANCHOR: fix
#[attribute(indexed)]
#[derive(Clone, PartialEq, Eq, Hash)]
struct Name(String);
// ANCHOR_END: fix

fn main() {}
