use ecs_core::prelude::*;

#[behavior]
struct Chase;

impl Update for Chase {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[behavior(after = Chase)]
struct Flee;

impl Update for Flee {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(schedule = (Flee, Chase))]
struct Game;

fn main() {}
