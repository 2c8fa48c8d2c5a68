use ecs_core::prelude::*;

#[system]
struct Render;

#[resource]
#[derive(Default)]
struct Score(u32);

#[behavior(reads = Score)]
struct Blink;

fn main() {}
