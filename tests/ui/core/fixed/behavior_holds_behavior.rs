use ecs_core::prelude::*;

#[behavior]
struct Chase;

// ANCHOR: fix
#[behavior]
struct Flee {
    from: Option<Entity>,
}
// ANCHOR_END: fix

fn main() {}
