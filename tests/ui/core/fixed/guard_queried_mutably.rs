use ecs_core::prelude::*;

#[attribute(guarded)]
#[derive(Clone)]
struct Health(i32);

impl Guard for Health {
    fn constrain(&mut self) {
        self.0 = self.0.max(0);
    }
}

#[world(attributes = Health)]
struct Game;

// ANCHOR: fix
fn main() {
    let mut game = Game::new();
    let all: Vec<_> = game.query::<Entity>().collect();
    for entity in all {
        game.modify::<Health, _>(entity, |health| health.0 = -1);
    }
}
// ANCHOR_END: fix
