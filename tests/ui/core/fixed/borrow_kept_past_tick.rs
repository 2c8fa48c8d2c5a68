use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[world(attributes = Position)]
struct Game;

fn main() {
    let mut game = Game::new();
    let all: Vec<_> = game.query::<&Position>().map(|position| position.0).collect();
    game.tick(1.0).unwrap();
    assert!(all.is_empty());
}
