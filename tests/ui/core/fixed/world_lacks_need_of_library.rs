use ecs_core::prelude::*;

#[world(schedule = (..physics::Space, ..combat::Combat))]
struct Game;

fn main() {}
