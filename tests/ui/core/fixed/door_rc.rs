use ecs_core::prelude::*;

// ANCHOR: fix
#[behavior]
struct Patrol {
    route: std::sync::Arc<[f32]>,
}
// ANCHOR_END: fix

fn main() {}
