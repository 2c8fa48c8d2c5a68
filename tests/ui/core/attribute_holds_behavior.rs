use ecs_core::prelude::*;

#[behavior]
struct Chase;

#[attribute]
struct Brain(u8, (u8, Chase, u8, u8));

fn main() {}
