use ecs_core::prelude::*;
use ecs_core::relations::*;

#[relation]
struct Targets;

// ANCHOR: fix
#[behavior(links = Targets, peeks = Targets)]
struct Hunt(Option<Entity>);
// ANCHOR_END: fix

impl Update for Hunt {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = cx.linked::<Targets>(cx.entity());
    }
}

fn main() {}
