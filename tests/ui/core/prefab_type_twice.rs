use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[prefab]
struct Bullet {
    position: Position,
}

#[prefab]
struct Rocket {
    bullet: Bullet,
    position: Position,
}

fn main() {}
