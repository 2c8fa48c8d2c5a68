use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior]
struct Spikes;

impl Update for Spikes {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Hit);
    }
}

fn main() {}
