use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[prefab]
struct Bullet {
    position: Position,
}

#[world(attributes = (Position))]
struct Game;

fn main() {}
