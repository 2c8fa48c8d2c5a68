use ecs_core::prelude::*;
use physics::Position;

#[system(writes = (Position, other: physics::Position))]
struct Swap;

fn main() {}
