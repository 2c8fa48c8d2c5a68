use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[prefab]
struct Bullet {
    position: Position,
}

#[behavior]
struct Gun {
    next: Position,
}

fn main() {}
