//! Shots in flight.

use crate::collision::{Team, Touch, allied};
use crate::health::Damage;
use crate::motion::Velocity;
use crate::prelude::*;

/// Who fired a shot. They may have died since.
#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owner(pub Entity);

/// A shot has struck something.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Impact;

// ANCHOR: bullet
/// Damages the first foe or obstacle that it touches.
#[behavior(
    reads = (Velocity, Option<Team>, Option<Owner>),
    peeks = Team,
    on = Touch,
    posts = (Damage, Impact),
    despawns,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Bullet {
    damage: i32,
    push: f32,
}

impl On<Touch> for Bullet {
    fn on(&mut self, &Touch(other): &Touch, me: Me<Self>, cx: &mut Cx<Self>) {
        if !cx.contains(other) || allied(me.team, cx.peek(other)) {
            return;
        }
        let by = me.owner.map(|owner| owner.0);
        let push = me.velocity.0.normalize_or_zero() * self.push;
        cx.send(other, Damage { amount: self.damage, by, push, burn: false });
        cx.post(Impact);
        // This is carried out before the next `Touch`, so a bullet needs no "spent" flag.
        cx.despawn(cx.entity());
    }
}
// ANCHOR_END: bullet
