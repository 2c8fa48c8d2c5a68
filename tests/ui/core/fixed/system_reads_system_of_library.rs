use ecs_core::prelude::*;
use physics::Gravity as Floor;

#[system(reads = Floor)]
struct Director;

fn main() {}
