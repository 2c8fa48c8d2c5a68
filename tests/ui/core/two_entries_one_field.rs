use ecs_core::prelude::*;

#[attribute]
struct Stock<T>(T);

#[behavior(reads = (Stock<u8>, Stock<u32>))]
struct Trade;

fn main() {}
