use ecs_core::prelude::*;

#[derive(Component)]
struct Position(f32);

fn main() {}
