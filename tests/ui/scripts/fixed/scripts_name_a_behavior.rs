use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Serialize, Deserialize)]
struct Position(f32);

#[behavior(writes = Position)]
struct Drift;

impl Update for Drift {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += 1.0;
    }
}

#[scripts(reads = Position)]
struct Mods;

fn main() {}
