use ecs_core::prelude::*;

#[behavior]
struct Board(Entity);

impl Update for Board {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.set_parent(cx.entity(), self.0);
    }
}

fn main() {}
