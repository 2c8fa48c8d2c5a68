use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[system(peeks = Position)]
struct Radar;

fn main() {}
