use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior]
struct Lead {
    #[unchecked]
    next: std::sync::Mutex<Chase>,
}

fn main() {}
