use ecs_core::prelude::*;

#[attribute]
struct Ammo(std::cell::Cell<u32>);

#[world(attributes = Ammo)]
struct Game;

fn main() {
    Game::new();
}
