use ecs_core::prelude::*;

#[attribute(watched)]
#[derive(Clone, PartialEq)]
struct Chase;

#[behavior(on = Changed<Chase>)]
struct Flee;

impl On<Changed<Chase>> for Flee {
    fn on(&mut self, _: &Changed<Chase>, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
