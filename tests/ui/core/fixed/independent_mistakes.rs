use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior]
struct Chase;

#[event]
struct Hit;

// ANCHOR: fix
#[behavior(writes = Position, posts = Hit)]
struct Flee {
    steps: u32,
}
// ANCHOR_END: fix

impl Update for Flee {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 -= 1.0;
        cx.post(Hit);
    }
}

fn main() {}
