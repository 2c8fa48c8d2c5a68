use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(peeks = Position)]
struct Flock(usize);

impl Update for Flock {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = cx.others::<&mut Position>().count();
    }
}

fn main() {}
