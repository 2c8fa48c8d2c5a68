use ecs_core::prelude::*;

#[group(attributes = physics::Position)]
struct Maps;

#[world(schedule = (..physics::Space, ..Maps))]
struct Game;

fn main() {}
