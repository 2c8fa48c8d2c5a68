use ecs_core::prelude::*;
use physics::{Movement, Position};

#[prefab]
struct Rock {
    position: Position,
    movement: Movement,
}

fn main() {}
