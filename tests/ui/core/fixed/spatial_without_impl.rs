use ecs_core::prelude::*;

// ANCHOR: fix
use ecs_core::search::*;

#[attribute(spatial)]
struct Position(f32);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0, 0.0, 0.0]
    }
}
// ANCHOR_END: fix

fn main() {}
