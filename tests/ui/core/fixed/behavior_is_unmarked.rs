use ecs_core::prelude::*;

#[behavior]
struct Drift;

impl Update for Drift {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
