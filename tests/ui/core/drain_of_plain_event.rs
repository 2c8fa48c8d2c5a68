use ecs_core::prelude::*;

#[event]
struct Hit;

#[world(events = Hit)]
struct Game;

fn main() {
    assert_eq!(Game::new().drain::<Hit>().count(), 0);
}
