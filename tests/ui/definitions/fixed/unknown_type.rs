use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Health {
    max: u32,
}

#[world(attributes = Health, definitions = "../files/goblins")]
struct Game;

fn main() {
    Game::new().load_definitions(Game::embedded_definitions()).unwrap();
}
