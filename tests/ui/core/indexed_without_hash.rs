use ecs_core::prelude::*;

#[attribute(indexed)]
#[derive(Clone, PartialEq, Eq)]
struct Name(String);

fn main() {}
