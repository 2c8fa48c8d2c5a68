use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[behavior(reads = Velocity, writes = Position)]
struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += me.velocity.0;
    }
}

fn main() {}
