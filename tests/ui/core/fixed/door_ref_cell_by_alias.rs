use ecs_core::prelude::*;

type Log = Vec<u32>;

#[resource]
struct History {
    log: Option<Log>,
}

fn main() {}
