use ecs_core::prelude::*;

#[attribute]
enum Task {
    Idle,
    Haul,
}

#[attribute]
struct Cargo(u32);

// ANCHOR: fix
#[prefab(state = Task)]
struct Hauling(Task, Cargo);
// ANCHOR_END: fix

fn main() {}
