use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(reads = Position)]
struct Look;

impl Update for Look {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Position, schedule = Look)]
struct Game;

fn main() {}
