use ecs_core::prelude::*;

mod enemy {
    #[ecs_core::attribute(name = "EnemyState")]
    #[derive(serde::Serialize)]
    pub struct State(u8);
}

#[attribute]
#[derive(serde::Serialize)]
struct State(u8);

#[world(attributes = (State, enemy::State))]
#[derive(serde::Serialize)]
struct Game;

fn main() {}
