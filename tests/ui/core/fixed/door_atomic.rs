use ecs_core::prelude::*;

#[event]
struct Vote(#[unchecked] &'static std::sync::atomic::AtomicU32);

fn main() {}
