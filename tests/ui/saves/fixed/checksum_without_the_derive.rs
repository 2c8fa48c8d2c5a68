use ecs_core::prelude::*;

#[world]
#[derive(serde::Serialize)]
struct Game;

fn main() {
    Game::new().checksum();
}
