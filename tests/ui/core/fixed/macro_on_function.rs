use ecs_core::prelude::*;

#[system]
struct Render;

fn main() {}
