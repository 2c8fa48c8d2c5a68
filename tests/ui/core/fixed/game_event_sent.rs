use ecs_core::prelude::*;

#[event(game)]
struct GameOver;

#[behavior(posts = GameOver)]
struct King;

// ANCHOR: fix
impl Update for King {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(GameOver);
    }
}
// ANCHOR_END: fix

fn main() {}
