use ecs_core::prelude::*;

#[event]
struct Damage(i32);

#[world(events = Damage)]
#[derive(serde::Serialize)]
struct Game;

fn main() {
    Game::new().checksum();
}
