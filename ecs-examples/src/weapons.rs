//! Guns, for players and enemies alike.

use crate::bullets::Owner;
use crate::collision::Team;
use crate::motion::{Facing, Position, Radius, Velocity, veer};
use crate::power::Power;
use crate::prelude::*;

/// The gun that an entity holds.
#[attribute]
#[derive(Clone, Serialize, Deserialize)]
pub struct Weapon {
    /// What the screen calls it.
    #[serde(default)]
    pub name: String,
    /// What it fires.
    pub shot: Definition,
    /// How many shots leave at once.
    pub pellets: u8,
    /// How far a shot may stray, as a slope.
    pub spread: f32,
    /// The speed of a shot.
    pub speed: f32,
    /// Seconds between rounds.
    pub interval: f32,
    /// The rounds that are left, or `None` if they never run out.
    #[serde(default)]
    pub ammo: Option<u32>,
}

/// Whether an entity wants to shoot.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Trigger(pub bool);

/// The entity fired a round.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Fired;

/// Fires the weapon while the trigger is held.
#[behavior(
    reads = (Trigger, Position, Radius, Facing, Team, Option<Power>),
    writes = Weapon,
    spawns = Definition,
    inserts = (Position, Velocity, Team),
    links = Owner,
    posts = Fired,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Shoot {
    #[serde(default)]
    cooldown: f32,
}

impl Update for Shoot {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let weapon = me.weapon;
        if self.cooldown > 0.0 {
            self.cooldown -= cx.dt() * me.power.map_or(1.0, |power| power.fire_rate());
        }
        if !me.trigger.0 || self.cooldown > 0.0 || weapon.ammo == Some(0) {
            return;
        }
        self.cooldown += weapon.interval;
        weapon.ammo = weapon.ammo.map(|rounds| rounds - 1);
        let muzzle = Position(me.position.0 + me.facing.0 * me.radius.0);
        for pellet in 0..weapon.pellets {
            // Each pellet has its own slice of the fan, so that a volley has no wide gaps.
            let across = (f32::from(pellet) + cx.rng().fraction()) / f32::from(weapon.pellets);
            let direction = veer(me.facing.0, (2.0 * across - 1.0) * weapon.spread);
            let velocity = Velocity(direction * weapon.speed);
            let shot = cx.spawn_definition(weapon.shot, (muzzle, velocity, *me.team));
            cx.link(shot.unwrap_or(Entity::DEAD), cx.entity(), Owner);
        }
        cx.post(Fired);
    }
}

/// Takes up a spare weapon when the one in hand is empty.
#[behavior(reads = Weapon, on = Fired, spawns = Definition)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Sidearm {
    weapon: Definition,
}

impl On<Fired> for Sidearm {
    fn on(&mut self, _: &Fired, me: Me<Self>, cx: &mut Cx<Self>) {
        if me.weapon.ammo == Some(0) {
            cx.apply_definition(cx.entity(), self.weapon, ());
        }
    }
}
