use ecs_core::prelude::*;

mod ai {
    #[ecs_core::behavior]
    pub struct Chase;
}

#[behavior(peeks = self::ai::Chase)]
struct Flee;

fn main() {}
