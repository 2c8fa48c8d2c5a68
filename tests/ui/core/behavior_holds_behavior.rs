use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior]
struct Flee {
    from: Option<Box<Chase>>,
}

fn main() {}
