use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[world(attributes = Position)]
struct Game;

fn main() {
    let _ = Game::new().query::<(Entity, &mut Position)>();
}
