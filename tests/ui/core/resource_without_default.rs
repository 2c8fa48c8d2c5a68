use ecs_core::prelude::*;

#[resource]
struct Level(u32);

#[world(resources = Level)]
struct Game;

fn main() {
    Game::new();
}
