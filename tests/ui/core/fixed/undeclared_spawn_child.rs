use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

#[prefab]
struct Turret;

// ANCHOR: fix
#[behavior(spawns = Turret)]
struct Armed;
// ANCHOR_END: fix

impl Update for Armed {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn_child(cx.entity(), Turret);
    }
}

fn main() {}
