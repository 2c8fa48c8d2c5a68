use ecs_core::prelude::*;

#[behavior]
struct Report {
    #[unchecked]
    to: std::sync::mpsc::Sender<u32>,
}

fn main() {}
