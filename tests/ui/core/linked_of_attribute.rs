use ecs_core::prelude::*;
use ecs_core::relations::*;

#[attribute]
struct Targets;

#[behavior(on = Linked<Targets>)]
struct Hunt;

impl On<Linked<Targets>> for Hunt {
    fn on(&mut self, _: &Linked<Targets>, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
