use ecs_core::prelude::*;

struct Position(f32);

#[world(attributes = Position)]
struct Game;

fn main() {
    Game::new();
}
