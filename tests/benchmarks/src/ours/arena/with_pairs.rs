//! Collisions from the library's search for pairs.

#[allow(clippy::duplicate_mod, reason = "the same game, with other collisions")]
#[path = "game.rs"]
pub mod game;

use ecs_core::prelude::*;
use ecs_core::search::*;
use glam::Vec2;

use crate::arena::rules::REACH;
use game::{Bullet, Damage, Died, Health, Id};

#[attribute(spatial)]
struct Position(Vec2);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0.x, self.0.y, 0.0]
    }
}

#[system(reads = (Id, Position, Health, Bullet), posts = (Damage, Died))]
struct Collision;

impl Update for Collision {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let at = |entity| me.position.get(entity).expect("a pair has positions").0;
        let mut pairs = cx.pairs_between::<Position, Bullet, Health>(REACH).peekable();
        while let Some(&(shot, _)) = pairs.peek() {
            // The nearest creature is hit, and the lower id wins a tie.
            let (mut best, mut target) = ((REACH * REACH, 0), None);
            while let Some((_, creature)) = pairs.next_if(|pair| pair.0 == shot) {
                let id = me.id.get(creature).expect("a creature has an id").0;
                let rank = (at(shot).distance_squared(at(creature)), id);
                if rank < best {
                    (best, target) = (rank, Some(creature));
                }
            }
            if let (Some(target), Some(bullet)) = (target, me.bullet.get(shot)) {
                cx.send(target, Damage { amount: bullet.damage, fiery: bullet.fiery });
                cx.send(shot, Died);
            }
        }
    }
}
