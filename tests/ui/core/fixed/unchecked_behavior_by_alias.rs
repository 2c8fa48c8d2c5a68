use ecs_core::prelude::*;

#[behavior]
struct Chase;

type Shared = std::sync::Arc<std::sync::Mutex<Entity>>;

#[behavior]
struct Lead {
    #[unchecked]
    next: Shared,
}

fn main() {}
