use ecs_core::{host::*, prelude::*};

// ANCHOR: fix
#[world]
#[derive(serde::Serialize, serde::Deserialize)]
struct Game;
// ANCHOR_END: fix

fn main() {
    let mut game = Game::new();
    let original = game.spawn(());
    game.duplicate(original).unwrap();
}
