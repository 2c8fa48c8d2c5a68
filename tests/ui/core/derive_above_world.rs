use ecs_core::prelude::*;

#[attribute]
#[derive(Clone)]
struct Health(i32);

#[derive(Clone, Default)]
#[world(attributes = Health)]
struct Game;

fn main() {
    let mut game = Game::default();
    game.spawn(Health(3));
    assert_eq!(game.clone().len(), 1);
}
