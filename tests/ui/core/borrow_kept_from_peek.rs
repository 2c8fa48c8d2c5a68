use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(peeks = Position)]
struct Follow(Option<&'static Position>);

impl Update for Follow {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = cx.peek::<Position>(cx.entity());
    }
}

fn main() {}
