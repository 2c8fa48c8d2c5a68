use ecs_core::{host::*, prelude::*};

#[world]
struct Game;

fn main() {
    let mut game = Game::new();
    let original = game.spawn(());
    game.duplicate(original).unwrap();
}
