use ecs_core::prelude::*;

#[attribute]
struct Shared<T>(#[unchecked] std::sync::Mutex<T>);

#[world(attributes = Shared<u32>)]
struct Game;

fn main() {}
