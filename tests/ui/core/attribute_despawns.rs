use ecs_core::prelude::*;

#[attribute(despawns)]
struct Doomed;

fn main() {}
