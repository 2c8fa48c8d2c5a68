use ecs_core::prelude::*;

#[event(game)]
struct GameOver;

#[behavior(posts = GameOver)]
struct King;

impl Update for King {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.send(cx.entity(), GameOver);
    }
}

fn main() {}
