use super::{collision::*, damage::*, motion::*, screen::*, spawning::Expire};
use ecs_core::prelude::*;

/// Flies up or down until it hits something or leaves the screen.
#[prefab]
pub struct Missile(Position, Velocity, Glyph, Side, Hull, Movement, Breakable, Expire);

impl Missile {
    fn new(at: Position, speed: f32, glyph: char, side: Side) -> Self {
        let velocity = Velocity { x: 0.0, y: speed };
        Self(at, velocity, Glyph(glyph), side, Hull(1), Movement, Breakable, Expire)
    }

    pub fn bullet(at: Position) -> Self {
        Self::new(at, -16.0, '!', Side::Player)
    }
}

#[prefab]
pub struct Meteor {
    missile: Missile,
    bounty: Bounty,
}

impl Meteor {
    pub fn new(x: f32, speed: f32) -> Self {
        let missile = Missile::new(Position { x, y: 0.0 }, speed, 'O', Side::Sky);
        Self { missile, bounty: Bounty(10) }
    }
}
