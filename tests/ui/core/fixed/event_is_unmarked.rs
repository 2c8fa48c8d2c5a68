use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(on = Hit, posts = Hit)]
struct Echo;

impl On<Hit> for Echo {
    fn on(&mut self, _: &Hit, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
