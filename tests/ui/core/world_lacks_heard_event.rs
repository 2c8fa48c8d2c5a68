use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(on = Hit)]
struct Flinch;

impl On<Hit> for Flinch {
    fn on(&mut self, _: &Hit, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(schedule = Flinch)]
struct Game;

fn main() {}
