use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};

#[attribute]
#[derive(Clone, Serialize, Deserialize)]
struct Health {
    max: u32,
}

#[behavior(writes = Health)]
#[derive(Clone, Serialize, Deserialize)]
struct Heal;

impl Update for Heal {
    fn update(&mut self, _: Me<Self>, _: &mut Cx<Self>) {}
}

#[world(attributes = Health, schedule = Heal, definitions = "../files/trolls")]
struct Game;

fn main() {
    Game::new().load_definitions(Game::embedded_definitions()).unwrap();
}
