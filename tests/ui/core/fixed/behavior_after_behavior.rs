use ecs_core::prelude::*;

#[behavior]
struct Chase;

impl Update for Chase {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

// ANCHOR: fix
#[behavior]
struct Flee;

impl Update for Flee {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(schedule = (Chase, Flee))]
struct Game;
// ANCHOR_END: fix

fn main() {}
