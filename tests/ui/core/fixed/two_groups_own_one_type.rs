use ecs_core::prelude::*;

#[group(needs = physics::Position)]
struct Maps;

#[world(schedule = (..physics::Space, ..Maps))]
struct Game;

fn main() {}
