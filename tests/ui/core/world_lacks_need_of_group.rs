use ecs_core::prelude::*;

#[attribute]
struct Team(u8);

#[group(needs = Team)]
struct Scoring;

#[world(schedule = ..Scoring)]
struct Game;

fn main() {}
