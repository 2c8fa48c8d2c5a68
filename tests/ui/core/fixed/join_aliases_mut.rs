use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[system(writes = Position, reads = Velocity)]
struct Movement;

// ANCHOR: fix
impl Update for Movement {
    fn update(&mut self, mut me: Me<Self>, _: &mut Cx<Self>) {
        for (_, (a, b)) in join((&mut me.position, &me.velocity)) {
            a.0 += b.0;
        }
    }
}
// ANCHOR_END: fix

fn main() {}
