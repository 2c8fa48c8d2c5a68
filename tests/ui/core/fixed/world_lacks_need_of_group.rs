use ecs_core::prelude::*;

#[attribute]
struct Team(u8);

#[group(needs = Team)]
struct Scoring;

// ANCHOR: fix
#[world(attributes = Team, schedule = ..Scoring)]
struct Game;
// ANCHOR_END: fix

fn main() {}
