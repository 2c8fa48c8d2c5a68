use ecs_core::prelude::*;

#[event]
struct Hit;

#[behavior(on = Hit)]
struct Flinch;

#[world(events = Hit, schedule = Flinch)]
struct Game;

fn main() {}
