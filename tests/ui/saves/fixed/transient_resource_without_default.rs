use ecs_core::prelude::*;

#[resource]
#[derive(Default)]
struct Atlas(Vec<u8>);

#[world(resources = Atlas, transient = Atlas)]
#[derive(Clone)]
struct Game;

fn main() {}
