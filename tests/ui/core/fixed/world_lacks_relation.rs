use ecs_core::prelude::*;
use ecs_core::relations::*;

#[relation]
struct Targets;

#[behavior(links = Targets)]
struct Hunt(Entity);

impl Update for Hunt {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.link(cx.entity(), self.0, Targets);
    }
}

// ANCHOR: fix
#[world(relations = Targets, schedule = Hunt)]
struct Game;
// ANCHOR_END: fix

fn main() {}
