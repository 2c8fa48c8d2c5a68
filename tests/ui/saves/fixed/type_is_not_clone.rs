use ecs_core::prelude::*;

#[attribute]
struct Texture(u32);

#[world(attributes = Texture, transient = Texture)]
#[derive(Clone)]
struct Game;

fn main() {
    let _snapshot = Game::new().clone();
}
