use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

// ANCHOR: fix
#[behavior(peeks = Position)]
struct Follow(Entity);
// ANCHOR_END: fix

impl Update for Follow {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.peek::<Position>(self.0);
    }
}

fn main() {}
