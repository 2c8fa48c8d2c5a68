use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[prefab]
struct Hunter(Chase);

#[behavior(spawns = Hunter)]
struct Nest;

fn main() {}
