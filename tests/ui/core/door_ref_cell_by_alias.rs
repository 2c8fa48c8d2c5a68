use ecs_core::prelude::*;

type Log = std::cell::RefCell<Vec<u32>>;

#[resource]
struct History {
    log: Option<Log>,
}

fn main() {}
