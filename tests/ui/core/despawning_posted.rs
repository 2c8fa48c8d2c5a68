use ecs_core::lifecycle::*;
use ecs_core::prelude::*;

#[behavior(posts = Despawning)]
struct Spill;

fn main() {}
