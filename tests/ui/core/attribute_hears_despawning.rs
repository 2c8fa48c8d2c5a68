use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

#[attribute(on = Despawning)]
struct Spill;

impl On<Despawning> for Spill {
    fn on(&mut self, _: &Despawning, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
