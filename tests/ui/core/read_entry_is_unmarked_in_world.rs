use ecs_core::prelude::*;

struct Position(f32);

#[behavior(reads = Position)]
struct Look;

impl Update for Look {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(schedule = Look)]
struct Game;

fn main() {}
