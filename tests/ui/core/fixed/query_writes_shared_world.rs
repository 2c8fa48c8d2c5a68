use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[world(attributes = Position)]
struct Game;

// ANCHOR: fix
fn main() {
    let _ = Game::new().query_mut::<(Entity, &mut Position)>();
}
// ANCHOR_END: fix
