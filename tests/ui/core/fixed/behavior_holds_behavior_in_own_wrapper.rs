use ecs_core::prelude::*;

#[behavior]
struct Chase;

struct Slot<T>(Option<T>);

#[behavior]
struct Lead {
    next: Slot<Entity>,
}

fn main() {}
