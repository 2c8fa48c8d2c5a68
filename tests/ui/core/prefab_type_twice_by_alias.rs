use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

type Place = Position;

#[prefab]
struct Rock(Position, Place);

fn main() {}
