use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[prefab(requires = Position)]
struct Rock(Position);

fn main() {}
