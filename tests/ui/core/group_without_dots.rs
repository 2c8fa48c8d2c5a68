use ecs_core::prelude::*;

#[world(schedule = physics::Physics)]
struct Game;

fn main() {}
