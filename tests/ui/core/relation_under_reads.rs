use ecs_core::prelude::*;
use ecs_core::relations::*;

#[relation]
struct Targets;

#[behavior(reads = Targets)]
struct Hunt;

fn main() {}
