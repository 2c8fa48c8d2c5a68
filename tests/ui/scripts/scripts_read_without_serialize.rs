use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[scripts(reads = Position)]
struct Mods;

fn main() {}
