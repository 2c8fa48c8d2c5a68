use ecs_core::{prelude::*, search::*};

// ANCHOR: fix
#[attribute(indexed)]
#[derive(Clone, PartialEq, Eq, Hash)]
struct Seat(u8);
// ANCHOR_END: fix

#[world(attributes = Seat)]
struct Game;

fn main() {
    assert_eq!(Game::new().find(&Seat(1)).count(), 0);
}
