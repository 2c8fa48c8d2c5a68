use ecs_core::{host::*, prelude::*};

#[attribute]
#[derive(Clone)]
struct Look(u32);

#[world(attributes = Look)]
struct Game;

fn main() {
    Mirror::<Look>::new().sync(&Game::new());
}
