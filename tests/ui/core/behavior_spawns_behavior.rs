use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[prefab]
struct Hunter(Chase);

#[behavior(spawns = Chase)]
struct Nest;

fn main() {}
