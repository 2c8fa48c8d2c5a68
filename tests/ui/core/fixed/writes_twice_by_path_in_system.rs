use ecs_core::prelude::*;
use physics::Position;

#[system(writes = (Position, other: physics::Velocity))]
struct Swap;

fn main() {}
