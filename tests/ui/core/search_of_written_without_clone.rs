use ecs_core::{prelude::*, search::*};

#[attribute(spatial)]
struct Position(f32);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0, 0.0, 0.0]
    }
}

#[system(writes = Position)]
struct Part;

impl Update for Part {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        for (a, _) in cx.pairs::<Position>(1.0) {
            me.position.get_mut(a).unwrap().0 -= 1.0;
        }
    }
}

fn main() {}
