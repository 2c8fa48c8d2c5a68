use ecs_core::prelude::*;

#[attribute]
pub struct Team(u8);

#[group(attributes = Team)]
pub struct Scoring;

fn main() {}
