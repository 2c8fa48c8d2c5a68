use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

type Place = Velocity;

#[world(attributes = (Position, Place))]
struct Game;

fn main() {
    Game::new().spawn(Position(0.0));
}
