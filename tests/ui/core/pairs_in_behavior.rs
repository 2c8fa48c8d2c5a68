use ecs_core::{prelude::*, search::*};

#[attribute(spatial)]
struct Position(f32);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0, 0.0, 0.0]
    }
}

#[behavior(peeks = Position)]
struct Crowding(usize);

impl Update for Crowding {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = cx.pairs::<Position>(1.0).count();
    }
}

fn main() {}
