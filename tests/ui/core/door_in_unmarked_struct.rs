use ecs_core::prelude::*;

struct Counter(std::cell::Cell<u32>);

#[attribute]
struct Ammo {
    shots: Counter,
}

fn main() {}
