use ecs_core::prelude::*;

#[resource]
#[derive(Default)]
struct Score(u32);

#[world(resources = Score)]
struct Game;

fn main() {
    Game::with(Score(1));
}
