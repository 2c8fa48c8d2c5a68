use ecs_core::prelude::*;

#[event]
struct Hit;

// ANCHOR: fix
#[behavior(on = Hit)]
struct Flinch;
// ANCHOR_END: fix

impl On<Hit> for Flinch {
    fn on(&mut self, _: &Hit, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
