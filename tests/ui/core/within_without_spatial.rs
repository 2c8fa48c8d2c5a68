use ecs_core::{prelude::*, search::*};

#[attribute]
struct Position(f32);

#[world(attributes = Position)]
struct Game;

fn main() {
    let _ = Game::new().within::<Position>([0.0; 3], 1.0);
}
