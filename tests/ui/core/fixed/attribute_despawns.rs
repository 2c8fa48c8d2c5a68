use ecs_core::prelude::*;

#[behavior(despawns)]
struct Doomed;

fn main() {}
