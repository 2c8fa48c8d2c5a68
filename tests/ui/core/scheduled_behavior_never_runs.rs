use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[world(schedule = Chase)]
struct Game;

fn main() {}
