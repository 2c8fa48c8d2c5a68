use ecs_core::prelude::*;

#[event]
struct Hit;

#[attribute(on = Hit)]
struct Dents(u32);

fn main() {}
