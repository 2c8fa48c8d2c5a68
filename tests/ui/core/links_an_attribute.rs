use ecs_core::prelude::*;

#[attribute]
struct Targets(Entity);

#[behavior(links = Targets)]
struct Hunt;

fn main() {}
