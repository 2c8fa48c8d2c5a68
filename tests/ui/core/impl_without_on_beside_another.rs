use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(on = Hit)]
struct Flinch;

impl On<Hit> for Flinch {
    fn on(&mut self, _: &Hit, _: Me<Self>, _: &mut Cx<Self>) {}
}

impl On<combat::Died> for Flinch {
    fn on(&mut self, _: &combat::Died, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
