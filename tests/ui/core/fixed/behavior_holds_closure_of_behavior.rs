use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

#[behavior]
struct Lead {
    recruit: Box<dyn Fn() -> Position + Send + Sync>,
}

fn main() {}
