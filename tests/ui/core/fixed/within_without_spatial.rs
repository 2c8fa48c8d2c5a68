use ecs_core::{prelude::*, search::*};

// ANCHOR: fix
#[attribute(spatial)]
struct Position(f32);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0, 0.0, 0.0]
    }
}
// ANCHOR_END: fix

#[world(attributes = Position)]
struct Game;

fn main() {
    let _ = Game::new().within::<Position>([0.0; 3], 1.0);
}
