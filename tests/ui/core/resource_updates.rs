use ecs_core::prelude::*;

#[resource]
struct Clock(f32);

impl Update for Clock {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 += cx.dt();
    }
}

fn main() {}
