use ecs_core::prelude::*;

#[attribute]
#[derive(Clone)]
struct Health(i32);

// ANCHOR: fix
#[world(attributes = Health)]
#[derive(Clone, Default)]
struct Game;
// ANCHOR_END: fix

fn main() {
    let mut game = Game::default();
    game.spawn(Health(3));
    assert_eq!(game.clone().len(), 1);
}
