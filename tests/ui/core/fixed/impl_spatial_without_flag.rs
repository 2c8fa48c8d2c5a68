use ecs_core::{prelude::*, search::*};

// ANCHOR: fix
#[attribute(spatial)]
struct Centre(f32);
// ANCHOR_END: fix

impl Spatial for Centre {
    fn point(&self) -> [f32; 3] {
        [self.0, 0.0, 0.0]
    }
}

fn main() {}
