use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(inserts = Position)]
struct Place;

impl Update for Place {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.insert(cx.entity(), Position(0.0));
    }
}

fn main() {}
