use ecs_core::prelude::*;

#[attribute]
struct Name<'a>(&'a str);

fn main() {}
