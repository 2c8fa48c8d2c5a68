use ecs_core::prelude::*;

#[attribute]
struct Health {
    max: u32,
}

#[world(attributes = Health, definitions = "files/goblins")]
struct Game;

fn main() {}
