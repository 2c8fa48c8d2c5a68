//! The same program is in `tests/benchmarks/tests/coming_from`, for bevy_ecs and hecs.

use ecs_core::prelude::*;

// ANCHOR: ours
#[attribute]
struct Position(f32);

#[attribute]
struct Velocity(f32);

#[event]
struct Bounce;

#[behavior(writes = (Position, Velocity), on = Bounce)]
struct Ball;

impl Update for Ball {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.0 += me.velocity.0 * cx.dt();
    }
}

impl On<Bounce> for Ball {
    fn on(&mut self, _: &Bounce, me: Me<Self>, _: &mut Cx<Self>) {
        me.velocity.0 = -me.velocity.0;
    }
}

#[world(attributes = (Position, Velocity), events = Bounce, schedule = Ball)]
struct Game;

#[test]
fn with_ecs_core() {
    let mut game = Game::new();
    let ball = game.spawn((Position(0.0), Velocity(2.0), Ball));
    game.send(ball, Bounce);
    game.tick(0.5).unwrap();
    assert_eq!(game.get::<Position>(ball).unwrap().0, -1.0);
}
// ANCHOR_END: ours
