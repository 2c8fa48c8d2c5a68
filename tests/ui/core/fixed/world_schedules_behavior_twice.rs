use ecs_core::prelude::*;

#[system]
struct Settle;

impl Update for Settle {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(schedule = (Settle, Settle))]
struct Game;

fn main() {}
