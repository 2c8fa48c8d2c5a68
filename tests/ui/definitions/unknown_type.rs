use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Health {
    max: u32,
}

#[world(attributes = Health, definitions = "files/unknown_type")]
struct Game;

fn main() {}
