//! Collisions from the hand-written grid that the peers use.

#[allow(clippy::duplicate_mod, reason = "the same game, with other collisions")]
#[path = "game.rs"]
pub mod game;

use ecs_core::prelude::*;
use glam::Vec2;

use crate::arena::grid::Grid;
use game::{Bullet, Damage, Died, Health, Id};

#[attribute]
struct Position(Vec2);

#[system(reads = (Id, Position, Health, Bullet), posts = (Damage, Died))]
#[derive(Default)]
struct Collision {
    grid: Grid<Entity>,
}

impl Update for Collision {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        self.grid.clear();
        join((&me.position, &me.bullet))
            .for_each(|(_, (position, _))| self.grid.add_shot(position.0));
        join((&me.id, &me.position, &me.health))
            .for_each(|(entity, (id, position, _))| self.grid.offer(entity, id.0, position.0));
        let mut targets = self.grid.targets();
        join((&me.position, &me.bullet)).for_each(|(entity, (_, bullet))| {
            if let Some(target) = targets.next().flatten() {
                cx.send(target, Damage { amount: bullet.damage, fiery: bullet.fiery });
                cx.send(entity, Died);
            }
        });
    }
}
