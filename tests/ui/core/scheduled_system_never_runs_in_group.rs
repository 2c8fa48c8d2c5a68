use ecs_core::prelude::*;

#[system]
struct Render;

#[group(schedule = Render)]
struct Graphics;

#[world(schedule = ..Graphics)]
struct Game;

fn main() {}
