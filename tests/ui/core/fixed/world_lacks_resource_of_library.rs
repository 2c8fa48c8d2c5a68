use ecs_core::prelude::*;
use physics::{Fall, Velocity};

#[world(attributes = Velocity, resources = physics::Gravity, schedule = Fall)]
struct Game;

fn main() {}
