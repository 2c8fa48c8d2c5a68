use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

#[event]
enum Order {
    Stop,
    Start(&'static Position),
}

fn main() {}
