use ecs_core::prelude::*;

#[behavior]
struct Chase;

impl Update for Chase {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(schedule = Chase)]
struct Game;

fn main() {
    Game::new();
}
