use ecs_core::prelude::*;
use ecs_core::relations::*;

#[behavior]
struct Hunt;

#[relation]
struct Targets(Hunt);

fn main() {}
