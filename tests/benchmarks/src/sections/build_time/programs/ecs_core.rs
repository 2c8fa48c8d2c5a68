use ecs_core::prelude::*;

#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[behavior(reads = Velocity, writes = Position)]
struct Movement;

impl Update for Movement {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += me.velocity.0;
    }
}

#[world(attributes = (Position, Velocity), schedule = Movement)]
struct Game;

fn main() {
    let mut game = Game::new();
    game.spawn((Position(0.0), Velocity(1.0), Movement));
    game.tick(1.0).unwrap();
}
