use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[behavior(writes = Position)]
struct Drift;

#[prefab(requires = Position)]
struct Adrift(Drift);

#[prefab]
struct Raft {
    adrift: Adrift,
}

fn main() {}
