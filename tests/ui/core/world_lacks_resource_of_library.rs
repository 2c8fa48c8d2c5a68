use ecs_core::prelude::*;
use physics::{Fall, Velocity};

#[world(attributes = Velocity, schedule = Fall)]
struct Game;

fn main() {}
