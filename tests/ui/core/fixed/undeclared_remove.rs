use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(inserts = Position)]
struct Vanish;

impl Update for Vanish {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.remove::<Position>(cx.entity());
    }
}

fn main() {}
