use ecs_core::prelude::*;

#[behavior]
struct Chase;

trait Plan {
    type Step;
}

impl<T> Plan for T {
    type Step = u8;
}

#[behavior]
struct Lead(<Chase as Plan>::Step);

fn main() {}
