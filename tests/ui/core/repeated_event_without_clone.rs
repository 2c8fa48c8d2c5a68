use ecs_core::prelude::*;
use ecs_core::timers::*;

#[event]
struct Flare;

#[behavior(posts = Flare)]
struct Burning;

impl Update for Burning {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_every(0.4, Flare);
    }
}

fn main() {}
