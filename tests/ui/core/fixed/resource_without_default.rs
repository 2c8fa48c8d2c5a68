use ecs_core::prelude::*;

#[resource]
struct Level(u32);

#[world(resources = Level)]
struct Game;

// ANCHOR: fix
fn main() {
    Game::with(Level(1));
}
// ANCHOR_END: fix
