use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

#[behavior]
struct Doze;

impl Update for Doze {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.set_enabled(cx.entity(), false);
    }
}

fn main() {}
