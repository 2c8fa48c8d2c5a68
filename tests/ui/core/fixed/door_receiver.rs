use ecs_core::prelude::*;
use std::sync::mpsc::Receiver;

#[system]
struct Network {
    #[unchecked]
    from: std::sync::Mutex<Receiver<u32>>,
}

fn main() {}
