use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[system(reads = Option<Position>)]
struct Radar;

fn main() {}
