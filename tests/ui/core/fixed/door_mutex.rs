use ecs_core::prelude::*;
use std::sync::{Arc, Mutex};

// ANCHOR: fix
#[system]
struct Audio {
    #[unchecked]
    queue: Arc<Mutex<Vec<u32>>>,
}
// ANCHOR_END: fix

fn main() {}
