use ecs_core::prelude::*;

#[attribute]
struct Ammo(std::cell::Cell<u32>);

fn main() {}
