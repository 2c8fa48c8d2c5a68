use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[behavior(peeks = (Position, Velocity))]
struct Flock(usize);

impl Update for Flock {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = cx.others::<(&Position, &Velocity)>().count();
    }
}

fn main() {}
