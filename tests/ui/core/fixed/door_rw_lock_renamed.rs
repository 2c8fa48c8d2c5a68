use ecs_core::prelude::*;
use std::sync::RwLock as Shared;

#[resource]
struct Map(#[unchecked] Shared<Vec<u8>>);

fn main() {}
