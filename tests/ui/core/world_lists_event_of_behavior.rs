use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[event]
struct Gift<T>(T);

type Pack = Vec<Chase>;

#[world(events = Gift<Pack>)]
struct Game;

fn main() {}
