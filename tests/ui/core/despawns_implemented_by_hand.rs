use ecs_core::prelude::*;

#[behavior]
struct Expire;

impl ecs_core::__private::Despawns for Expire {}

impl Update for Expire {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.despawn(cx.entity());
    }
}

fn main() {}
