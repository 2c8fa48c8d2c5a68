use ecs_core::prelude::*;

#[behavior]
struct Chase;

type Pack = std::collections::BTreeMap<u32, Vec<Entity>>;

#[behavior]
struct Lead {
    pack: Pack,
}

fn main() {}
