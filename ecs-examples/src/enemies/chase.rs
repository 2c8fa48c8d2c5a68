//! Going after a player.

use super::mind::Prey;
use crate::motion::{Facing, Heading, Velocity, veer};
use crate::prelude::*;

/// Closes in on the player, or circles them at a distance.
#[behavior(peeks = Prey, writes = Heading, on = Attached)]
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Chase {
    /// The distance that it keeps.
    distance: f32,
    /// How far it curves off the straight line, so that a pack fans out.
    flank: f32,
}

impl On<Attached> for Chase {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        self.flank = cx.rng().range(-0.6..0.6);
    }
}

impl Update for Chase {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let Some((_, &Prey(prey))) = cx.targets(cx.entity()).next() else { return };
        let towards = prey.normalize_or_zero();
        me.heading.0 = match prey.length() {
            far if far > self.distance => veer(towards, self.flank),
            near if near < self.distance * 0.7 => -towards,
            _ => towards.perp() * 0.6_f32.copysign(self.flank),
        };
    }
}

/// Turns to face the way it moves.
#[behavior(reads = Velocity, writes = Facing)]
#[derive(Clone, Serialize, Deserialize)]
pub struct FaceForward;

impl Update for FaceForward {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let turned = me.facing.0 + me.velocity.0 * 0.1 * cx.dt();
        me.facing.0 = turned.try_normalize().unwrap_or(me.facing.0);
    }
}
