use ecs_core::prelude::*;

#[world(attributes = combat::Health, events = (combat::Damage, combat::Died))]
struct Game;

fn main() {}
