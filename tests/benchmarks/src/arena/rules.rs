//! The numbers of the game. An entity's id decides all that it starts with.

use glam::Vec2;

use crate::data::{digest, mix};

pub const SIDE: f32 = 1024.0;
pub const REACH: f32 = 0.75;
pub const BURN_TICKS: u32 = 30;
pub const BURN_DAMAGE: i32 = 1;

pub enum Role {
    Creature { health: i32, armor: Option<i32> },
    Bullet { damage: i32, fiery: bool, fuel: u32 },
}

pub struct Recruit {
    pub position: Vec2,
    pub velocity: Vec2,
    pub role: Role,
}

/// One entity in ten is a bullet. An entity's replacement has its id plus the population, which
/// is a multiple of ten.
#[inline]
pub fn recruit(id: u32) -> Recruit {
    let (place, traits) = (mix(id.into()), mix(!u64::from(id)));
    let unit = |shift: u32| f32::from((place >> shift) as u16) / 65536.0;
    let roll = |shift: u32, limit: u16| (traits >> shift) as u16 % limit;
    let (speed, role) = if id.is_multiple_of(10) {
        let (damage, fuel) = (10 + i32::from(roll(0, 40)), 10 + u32::from(roll(16, 50)));
        (120.0, Role::Bullet { damage, fiery: roll(32, 4) == 0, fuel })
    } else {
        let armor = (roll(16, 3) == 0).then(|| 5 + i32::from(roll(32, 10)));
        (10.0, Role::Creature { health: 40 + i32::from(roll(0, 60)), armor })
    };
    Recruit {
        position: Vec2::new(unit(0), unit(16)) * SIDE,
        velocity: (Vec2::new(unit(32), unit(48)) - 0.5) * speed,
        role,
    }
}

#[inline]
pub fn moved(position: Vec2, velocity: Vec2, dt: f32) -> Vec2 {
    let wrap =
        |at: f32| at + if at < 0.0 { SIDE } else { 0.0 } - if at >= SIDE { SIDE } else { 0.0 };
    let next = position + velocity * dt;
    Vec2::new(wrap(next.x), wrap(next.y))
}

#[inline]
pub fn after_armor(damage: i32, armor: Option<i32>) -> i32 {
    (damage - armor.unwrap_or(0)).max(1)
}

pub fn digest_entity(id: u32, position: Vec2, health: Option<i32>, burning: Option<u32>) -> u64 {
    let state =
        [health.map_or(-1.0, |health| health as f32), burning.map_or(-1.0, |ticks| ticks as f32)];
    mix(u64::from(id) ^ digest(&[&position.to_array(), &state]))
}
