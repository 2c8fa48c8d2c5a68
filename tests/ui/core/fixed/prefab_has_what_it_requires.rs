use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[prefab]
struct Rock(Position);

fn main() {}
