use ecs_core::prelude::*;

#[attribute]
struct Texture(u32);

#[world(transient = Texture)]
#[derive(Clone)]
struct Game;

fn main() {}
