use ecs_core::prelude::*;

#[attribute]
struct Ammo(u32);

#[world(attributes = Ammo)]
struct Game;

fn main() {
    Game::new();
}
