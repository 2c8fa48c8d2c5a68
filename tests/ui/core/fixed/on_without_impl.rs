use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(on = Hit)]
struct Flinch;

// ANCHOR: fix
impl On<Hit> for Flinch {
    fn on(&mut self, _: &Hit, _: Me<Self>, _: &mut Cx<Self>) {}
}
// ANCHOR_END: fix

#[world(events = Hit, schedule = Flinch)]
struct Game;

fn main() {}
