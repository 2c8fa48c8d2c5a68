use ecs_core::prelude::*;
use std::sync::mpsc::Receiver;

#[system]
struct Network {
    from: Receiver<u32>,
}

fn main() {}
