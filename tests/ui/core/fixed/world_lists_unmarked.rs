use ecs_core::prelude::*;

// ANCHOR: fix
#[attribute]
struct Position(f32);
// ANCHOR_END: fix

#[world(attributes = Position)]
struct Game;

fn main() {
    Game::new();
}
