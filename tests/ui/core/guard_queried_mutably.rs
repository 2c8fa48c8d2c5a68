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

fn main() {
    let mut game = Game::new();
    game.query_mut::<&mut Health>().for_each(|health| health.0 = -1);
}
