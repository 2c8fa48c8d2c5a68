use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[event]
struct Hit;

// ANCHOR: fix
#[behavior(posts = Hit)]
struct Push(Entity);

impl Update for Push {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(self.0, Hit);
    }
}
// ANCHOR_END: fix

fn main() {}
