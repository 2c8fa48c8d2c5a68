use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[prefab]
struct Rock {
    position: Position,
    speed: Velocity,
}

fn main() {}
