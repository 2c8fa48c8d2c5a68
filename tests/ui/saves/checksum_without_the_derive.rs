use ecs_core::prelude::*;

#[world]
struct Game;

fn main() {
    Game::new().checksum();
}
