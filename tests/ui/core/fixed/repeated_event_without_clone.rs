use ecs_core::prelude::*;
use ecs_core::timers::*;

// ANCHOR: fix
#[event]
#[derive(Clone)]
struct Flare;
// ANCHOR_END: fix

#[behavior(posts = Flare)]
struct Burning;

impl Update for Burning {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_every(0.4, Flare);
    }
}

fn main() {}
