use ecs_core::prelude::*;

#[behavior(despawns)]
struct Expire;

impl Update for Expire {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(cx.entity());
    }
}

fn main() {}
