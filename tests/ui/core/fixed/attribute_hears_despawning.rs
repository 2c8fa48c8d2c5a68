use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

// ANCHOR: fix
#[behavior(on = Despawning)]
struct Spill;
// ANCHOR_END: fix

impl On<Despawning> for Spill {
    fn on(&mut self, _: &Despawning, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
