use ecs_core::prelude::*;

#[attribute]
#[derive(serde::Serialize)]
struct Position(f32);

#[scripts(writes = Position)]
struct Mods;

fn main() {}
