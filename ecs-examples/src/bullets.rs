//! Shots in flight.

use crate::collision::{Team, Touch, allied};
use crate::health::Damage;
use crate::motion::Velocity;
use crate::prelude::*;

/// Leads from a shot to whoever fired it, while they live.
#[relation]
#[derive(Clone, Serialize, Deserialize)]
pub struct Owner;

/// A shot has struck something.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Impact;

// ANCHOR: bullet
/// Damages the first foe or obstacle that it touches.
#[behavior(
    reads = (Velocity, Option<Team>),
    peeks = (Team, Owner),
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
        let by = cx.linked::<Owner>(cx.entity());
        let push = me.velocity.0.normalize_or_zero() * self.push;
        cx.send(other, Damage { amount: self.damage, by, push, burn: false });
        cx.post(Impact);
        // This is carried out before the next `Touch`, so a bullet needs no "spent" flag.
        cx.despawn(cx.entity());
    }
}
// ANCHOR_END: bullet
