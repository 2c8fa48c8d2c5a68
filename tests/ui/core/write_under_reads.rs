use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(reads = Position)]
struct Drift;

impl Update for Drift {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += 1.0;
    }
}

fn main() {}
