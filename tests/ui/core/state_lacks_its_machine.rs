use ecs_core::prelude::*;

#[attribute]
enum Task {
    Idle,
    Haul,
}

#[attribute]
struct Cargo(u32);

#[prefab(state = Task)]
struct Hauling(Cargo);

fn main() {}
