use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

#[prefab]
struct Turret;

#[behavior(parents)]
struct Armed;

impl Update for Armed {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn_child(cx.entity(), Turret);
    }
}

fn main() {}
