use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Slot<T>(T);

#[world(attributes = Slot<Entity>)]
struct Game;

fn main() {}
