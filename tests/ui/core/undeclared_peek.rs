use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior]
struct Follow(Entity);

impl Update for Follow {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.peek::<Position>(self.0);
    }
}

fn main() {}
