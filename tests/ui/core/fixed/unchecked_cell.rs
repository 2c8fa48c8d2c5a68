use ecs_core::prelude::*;

#[attribute]
struct Ammo(#[unchecked] std::sync::atomic::AtomicU32);

fn main() {}
