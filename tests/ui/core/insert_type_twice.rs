use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[world(attributes = (Position, Velocity))]
struct Game;

fn main() {
    let mut game = Game::new();
    let entity = game.spawn(());
    game.insert(entity, (Position(0.0), (Position(1.0),))).unwrap();
}
