use ecs_core::prelude::*;
use std::sync::{Arc, Mutex};

#[system]
struct Audio {
    queue: Arc<Mutex<Vec<u32>>>,
}

fn main() {}
