use ecs_core::{prelude::*, search::*};

#[attribute]
#[derive(Clone, PartialEq, Eq, Hash)]
struct Seat(u8);

#[world(attributes = Seat)]
struct Game;

fn main() {
    assert_eq!(Game::new().find(&Seat(1)).count(), 0);
}
