use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

// ANCHOR: fix
#[attribute]
struct Home {
    #[unchecked]
    at: Position,
}
// ANCHOR_END: fix

fn main() {}
