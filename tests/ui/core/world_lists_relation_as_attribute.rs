use ecs_core::prelude::*;
use ecs_core::relations::*;

#[relation]
struct Targets;

#[world(attributes = Targets)]
struct Game;

fn main() {}
