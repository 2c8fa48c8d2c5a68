use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[world(attributes = Position)]
struct Game;

fn main() {
    Game::new().spawn((Position(0.0), Velocity(1.0)));
}
