use ecs_core::{prelude::*, search::*};

#[attribute(spatial)]
struct Position(f32);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0, 0.0, 0.0]
    }
}

#[behavior(reads = Position)]
struct Count(usize);

impl Update for Count {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = cx.within::<Position>(me.position.point(), 5.0).count();
    }
}

fn main() {}
