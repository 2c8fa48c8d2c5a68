use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[prefab]
struct Bullet {
    position: Position,
}

#[behavior(spawns = Bullet)]
struct Gun;

impl Update for Gun {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(schedule = Gun)]
struct Game;

fn main() {}
