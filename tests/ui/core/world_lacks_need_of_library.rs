use ecs_core::prelude::*;

#[world(schedule = (..combat::Combat))]
struct Game;

fn main() {}
