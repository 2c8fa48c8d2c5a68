use ecs_core::prelude::*;

#[attribute]
struct Ammo(u32);

fn main() {}
