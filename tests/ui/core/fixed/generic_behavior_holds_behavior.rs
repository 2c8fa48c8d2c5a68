use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior]
struct Lead<T> {
    pack: Vec<(T, Entity)>,
}

fn main() {}
