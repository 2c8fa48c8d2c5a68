use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(posts = Hit)]
struct Fuse;

impl Update for Fuse {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_after(1.0, Hit);
    }
}

fn main() {}
