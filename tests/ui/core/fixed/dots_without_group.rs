use ecs_core::prelude::*;

#[behavior]
struct Chase;

impl Update for Chase {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

// ANCHOR: fix
#[world(schedule = Chase)]
struct Game;
// ANCHOR_END: fix

fn main() {
    Game::new();
}
