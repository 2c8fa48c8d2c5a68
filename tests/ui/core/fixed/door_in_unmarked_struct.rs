use ecs_core::prelude::*;

struct Counter(u32);

#[attribute]
struct Ammo {
    shots: Counter,
}

fn main() {}
