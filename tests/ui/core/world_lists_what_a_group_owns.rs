use ecs_core::prelude::*;

#[world(attributes = physics::Position, schedule = ..physics::Physics)]
struct Game;

fn main() {}
