use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[event]
struct Hit;

#[behavior(peeks = Position)]
struct Push(Entity);

impl Update for Push {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.peek::<Position>(self.0).unwrap().0 += 1.0;
    }
}

fn main() {}
