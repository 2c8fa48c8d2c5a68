use ecs_core::prelude::*;

#[behavior]
struct Chase;

// ANCHOR: fix
impl Update for Chase {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}
// ANCHOR_END: fix

#[world(schedule = Chase)]
struct Game;

fn main() {}
