use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Position(f32);

macro_rules! follower {
    ($name:ident, $leader:ty) => {
        #[behavior(reads = $leader)]
        struct $name;
    };
}

follower!(Flee, Chase);

fn main() {}
