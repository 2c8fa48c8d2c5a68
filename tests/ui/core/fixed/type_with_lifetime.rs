use ecs_core::prelude::*;

#[attribute]
struct Name(&'static str);

fn main() {}
