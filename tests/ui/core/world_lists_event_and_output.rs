use ecs_core::prelude::*;

#[event]
struct Hit;

#[world(events = Hit, outputs = Hit)]
struct Game;

fn main() {}
