use ecs_core::prelude::*;

#[attribute]
#[derive(serde::Serialize)]
struct Position(f32);

#[scripts(reads = Position)]
struct Mods;

fn main() {}
