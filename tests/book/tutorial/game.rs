use super::{collision::*, damage::*, motion::*, pilot::*, screen::*, spawning::*};
use ecs_core::prelude::*;

/// The length of a tick, in seconds.
pub const STEP: f32 = 0.05;

#[world(
    attributes = (Position, Velocity, Glyph, Side, Hull),
    resources = (Stick, Screen, Score),
    events = (Hit, Destroyed, Fire),
    schedule = (Shower, Pilot, Gun, Movement, Collide, Breakable, Bounty, Expire, Paint),
)]
pub struct Game;

/// A new game, and the player's ship.
pub fn start(seed: u64) -> (Game, Entity) {
    let mut game = Game::new();
    game.set_seed(seed);
    let ship = game.spawn((
        (Position { x: WIDTH / 2.0, y: HEIGHT - 0.5 }, Glyph('A'), Side::Player, Hull(3)),
        (Pilot { speed: 12.0 }, Gun::default(), Breakable),
    ));
    (game, ship)
}
