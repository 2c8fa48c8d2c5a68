use ecs_core::prelude::*;
use ecs_core::relations::*;

#[relation]
struct Targets;

// ANCHOR: fix
#[behavior(links = Targets)]
struct Hunt(Entity);
// ANCHOR_END: fix

impl Update for Hunt {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.link(cx.entity(), self.0, Targets);
    }
}

fn main() {}
