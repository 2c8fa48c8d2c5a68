use ecs_core::prelude::*;

#[attribute]
struct Stock<T>(T);

#[behavior(reads = Stock<u32>)]
struct Trade;

impl Update for Trade {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[prefab]
struct Shop {
    stock: Stock<u32>,
    trade: Trade,
}

#[world(attributes = (Stock<u8>, Stock<u32>), schedule = Trade)]
struct Game;

fn main() {
    Game::new().spawn(Shop { stock: Stock(1), trade: Trade });
}
