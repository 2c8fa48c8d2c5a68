use ecs_core::prelude::*;

#[world(attributes = combat::Health, events = (combat::Damage))]
struct Game;

fn main() {}
