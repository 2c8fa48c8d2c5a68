use ecs_core::prelude::*;

#[world]
struct Game {
    score: u32,
}

fn main() {
    Game::new();
}
