use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

// ANCHOR: fix
#[behavior(disables)]
struct Doze;
// ANCHOR_END: fix

impl Update for Doze {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.set_enabled(cx.entity(), false);
    }
}

fn main() {}
