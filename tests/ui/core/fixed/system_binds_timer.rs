use ecs_core::prelude::*;

#[event(game)]
struct Dawn;

#[system(posts = Dawn)]
struct Sun;

impl Update for Sun {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        // ANCHOR: fix
        cx.post_after(60.0, Dawn);
        // ANCHOR_END: fix
    }
}

fn main() {}
