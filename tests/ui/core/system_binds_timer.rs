use ecs_core::prelude::*;
use ecs_core::timers::*;

#[event(game)]
struct Dawn;

#[system(posts = Dawn)]
struct Sun;

impl Update for Sun {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_after(60.0, Dawn).bind(cx);
    }
}

fn main() {}
