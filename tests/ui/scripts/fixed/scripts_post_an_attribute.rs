use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Serialize, Deserialize)]
struct Position(f32);

#[scripts(writes = Position)]
struct Mods;

fn main() {}
