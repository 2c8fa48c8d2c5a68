use ecs_core::prelude::*;

// ANCHOR: fix
#[behavior]
struct Age(f32);
// ANCHOR_END: fix

impl Update for Age {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 += cx.dt();
    }
}

fn main() {}
