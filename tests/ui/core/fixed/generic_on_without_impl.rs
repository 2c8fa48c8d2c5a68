use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(on = Hit)]
struct Flinch<T>(T);

impl On<Hit> for Flinch<u32> {
    fn on(&mut self, _: &Hit, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(events = Hit, schedule = Flinch<u32>)]
struct Game;

fn main() {}
