use ecs_core::prelude::*;
use ecs_core::relations::*;

#[relation]
struct Targets;

#[behavior(links = Targets)]
struct Hunt(Option<Entity>);

impl Update for Hunt {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = cx.linked::<Targets>(cx.entity());
    }
}

fn main() {}
