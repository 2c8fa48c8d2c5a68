use ecs_core::prelude::*;

#[event]
struct Hit;

// ANCHOR: fix
#[behavior(posts = Hit)]
struct Spikes;
// ANCHOR_END: fix

impl Update for Spikes {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Hit);
    }
}

fn main() {}
