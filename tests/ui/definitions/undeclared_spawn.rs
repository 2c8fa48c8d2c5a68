use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(inserts = Position)]
struct Nest;

impl Update for Nest {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn_definition("rat", Position(0.0));
    }
}

#[world(attributes = Position, schedule = Nest, definitions)]
struct Game;

fn main() {}
