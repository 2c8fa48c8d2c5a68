use ecs_core::prelude::*;

#[event]
struct Hit;

#[attribute(on = Hit)]
struct Dents(u32);

impl On<Hit> for Dents {
    fn on(&mut self, _: &Hit, _: Me<Self>, _: &mut Cx<Self>) {
        self.0 += 1;
    }
}

fn main() {}
