use ecs_core::{prelude::*, search::*};

#[attribute]
struct Centre(f32);

impl Spatial for Centre {
    fn point(&self) -> [f32; 3] {
        [self.0, 0.0, 0.0]
    }
}

fn main() {}
