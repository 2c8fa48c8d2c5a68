use ecs_core::{host::*, prelude::*};

// ANCHOR: fix
#[attribute]
#[derive(Clone, PartialEq)]
struct Look(u32);
// ANCHOR_END: fix

#[world(attributes = Look)]
struct Game;

fn main() {
    Mirror::<Look>::new().sync(&Game::new());
}
