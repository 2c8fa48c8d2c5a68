use ecs_core::prelude::*;

#[system(on = Attached)]
struct Greet;

impl On<Attached> for Greet {
    fn on(&mut self, _: &Attached, _: Me<Self>, _: &mut Cx<Self>) {}
}

fn main() {}
