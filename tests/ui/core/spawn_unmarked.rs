use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

struct Name(String);

#[world(attributes = Position)]
struct Game;

fn main() {
    Game::new().spawn((Position(0.0), Name(String::new())));
}
