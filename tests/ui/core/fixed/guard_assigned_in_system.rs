use combat::Health;
use ecs_core::prelude::*;

#[system(writes = Health)]
struct Plague;

impl Update for Plague {
    fn update(&mut self, mut me: Me<Self>, _: &mut Cx<Self>) {
        for (_, mut health) in join(&mut me.health) {
            health.set(Health(0));
        }
    }
}

fn main() {}
