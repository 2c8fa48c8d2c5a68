//! The components that bevy_ecs and hecs share.

use bevy_ecs::component::Component;
use glam::Vec2;

use super::rules::digest_entity;

#[derive(Component)]
pub struct Id(pub u32);

#[derive(Component)]
pub struct Position(pub Vec2);

#[derive(Component)]
pub struct Velocity(pub Vec2);

#[derive(Component)]
pub struct Health(pub i32);

impl Health {
    /// Returns whether this was the killing blow.
    #[inline]
    pub fn lose(&mut self, amount: i32) -> bool {
        let before = self.0;
        self.0 = (before - amount).max(0);
        before > 0 && self.0 == 0
    }
}

#[derive(Component)]
pub struct Armor(pub i32);

/// Ticks left. Sparse storage spares bevy_ecs a move between tables.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub struct Burning(pub u32);

#[derive(Component)]
pub struct Bullet {
    pub damage: i32,
    pub fiery: bool,
    pub fuel: u32,
}

pub type State<'a> = (&'a Id, &'a Position, Option<&'a Health>, Option<&'a Burning>);

pub fn digest((id, position, health, burning): State) -> u64 {
    digest_entity(id.0, position.0, health.map(|health| health.0), burning.map(|burning| burning.0))
}
