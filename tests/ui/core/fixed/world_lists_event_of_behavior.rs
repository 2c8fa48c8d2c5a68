use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[event]
struct Gift<T>(T);

type Pack = Vec<Entity>;

#[world(events = Gift<Pack>)]
struct Game;

fn main() {}
