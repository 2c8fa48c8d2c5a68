use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

// ANCHOR: fix
#[behavior(reads = (Position, Velocity))]
struct Aim(f32);
// ANCHOR_END: fix

impl Update for Aim {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        self.0 = me.position.0 + me.velocity.0;
    }
}

fn main() {}
