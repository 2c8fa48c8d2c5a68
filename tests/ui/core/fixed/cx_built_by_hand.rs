use ecs_core::prelude::*;

#[behavior]
struct Chase;

impl Update for Chase {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[behavior]
struct Flee;

impl Update for Flee {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.detach();
    }
}

fn main() {}
