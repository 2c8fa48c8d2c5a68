use ecs_core::prelude::*;

#[attribute]
struct Stock<T>(T);

// ANCHOR: fix
#[behavior(reads = (Stock<u8>, coins: Stock<u32>))]
struct Trade;
// ANCHOR_END: fix

fn main() {}
