use ecs_core::prelude::*;

#[event]
struct Hit;

#[world(events = Hit)]
struct Game;

fn main() {
    let mut game = Game::new();
    game.post(Hit);
}
