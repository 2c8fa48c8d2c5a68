use ecs_core::prelude::*;

#[system]
struct Throw(Entity);

impl Update for Throw {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.apply(self.0, physics::Body::at(3));
    }
}

fn main() {}
