use ecs_core::prelude::*;
use physics::Ground as Floor;

#[system(reads = Floor)]
struct Director;

fn main() {}
