use ecs_core::prelude::*;

#[behavior]
struct Chase;

type Pack = std::collections::BTreeMap<u32, Vec<Chase>>;

#[behavior]
struct Lead {
    pack: Pack,
}

fn main() {}
