use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[world(attributes = (Position, Velocity))]
struct Game;

fn main() {
    let _ = Game::new().query_mut::<(&mut Position, &Position)>();
}
