use ecs_core::prelude::*;

#[event]
struct Vote(&'static std::sync::atomic::AtomicU32);

fn main() {}
