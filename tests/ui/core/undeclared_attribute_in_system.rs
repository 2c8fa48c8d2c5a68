use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[system(reads = Position)]
struct Count(usize);

impl Update for Count {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        self.0 = me.velocity.len();
    }
}

fn main() {}
