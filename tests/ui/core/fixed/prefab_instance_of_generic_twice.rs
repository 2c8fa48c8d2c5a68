use ecs_core::prelude::*;

#[attribute]
struct Stock<T>(T);

type Coins = Stock<u32>;

#[prefab]
struct Shop {
    gems: Stock<u8>,
    coins: Coins,
}

fn main() {}
