use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[behavior]
struct Lead<T> {
    pack: Vec<(T, Chase)>,
}

fn main() {}
