use ecs_core::prelude::*;

#[behavior]
struct Age(f32);

impl Update for Age {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 += cx.dt();
    }
}

fn main() {}
