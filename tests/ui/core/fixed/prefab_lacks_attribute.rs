use ecs_core::prelude::*;
use physics::{Movement, Position};

// ANCHOR: fix
#[prefab]
struct Rock {
    position: Position,
    velocity: physics::Velocity,
    movement: Movement,
}
// ANCHOR_END: fix

fn main() {}
