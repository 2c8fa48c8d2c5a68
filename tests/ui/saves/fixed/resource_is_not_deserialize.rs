use ecs_core::prelude::*;

#[resource]
#[derive(Default, serde::Deserialize)]
struct Score(u32);

#[world(resources = Score)]
#[derive(serde::Deserialize)]
struct Game;

fn main() {}
