use ecs_core::prelude::*;

#[attribute]
struct Ammo(#[unchecked] std::cell::Cell<u32>);

fn main() {}
