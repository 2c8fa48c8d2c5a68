use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[world(attributes = (Position, Velocity, Position))]
struct Game;

fn main() {}
