use ecs_core::prelude::*;
use physics::Position;

type Place = Position;

#[world(schedule = ..physics::Physics)]
struct Game;

fn main() {
    let _ = Game::new().query_mut::<(&mut Position, (Entity, Option<&mut Place>))>();
}
