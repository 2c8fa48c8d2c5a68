use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior(on = Chase)]
struct Flee;

impl On<Chase> for Flee {
    fn on(&mut self, _: &Chase, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
