use ecs_core::prelude::*;

#[behavior]
struct Chase;

struct Slot<T>(T);

macro_rules! brain {
    () => {
        Chase
    };
}

#[behavior]
struct Lead(Slot<brain!()>);

fn main() {}
