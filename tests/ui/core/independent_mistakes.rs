use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior]
struct Chase;

#[event]
struct Hit;

#[behavior(wirtes = Position, reads = Chase, posts(Hit))]
struct Flee {
    steps: std::cell::Cell<u32>,
}

impl Update for Flee {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 -= 1.0;
        cx.post(Hit);
    }
}

fn main() {}
