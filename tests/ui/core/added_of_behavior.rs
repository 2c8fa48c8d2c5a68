use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

#[behavior]
struct Burning;

#[behavior(on = Added<Burning>)]
struct Panic;

impl On<Added<Burning>> for Panic {
    fn on(&mut self, _: &Added<Burning>, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
