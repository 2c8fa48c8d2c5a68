use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

#[behavior]
struct Lead {
    order: fn(&mut Position),
}

fn main() {}
