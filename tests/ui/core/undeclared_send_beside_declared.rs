use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(posts = Hit)]
struct Spikes;

impl Update for Spikes {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(cx.entity(), combat::Damage(1));
    }
}

fn main() {}
