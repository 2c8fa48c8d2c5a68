//! Finding what touches what, and keeping solid things apart.

use crate::motion::{Position, Radius, Velocity};
use crate::prelude::*;

/// Takes up room. Without a velocity it cannot be pushed.
#[attribute(guarded)]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Solid {
    /// How hard it is to push.
    pub mass: f32,
}

impl Guard for Solid {
    fn constrain(&mut self) {
        self.mass = self.mass.max(0.01);
    }
}

/// Whose side an entity is on. What has no team hurts, and is hurt by, everyone.
#[attribute]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Team {
    /// The players and their shots.
    Players,
    /// The enemies and their shots.
    Enemies,
}

/// Whether two entities with these teams spare each other.
pub fn allied(a: Option<&Team>, b: Option<&Team>) -> bool {
    a.is_some() && a == b
}

/// Sent on each tick to an entity that overlaps this solid one.
#[event]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch(pub Entity);

// ANCHOR: collide
/// Sends [`Touch`], and pushes overlapping solids apart.
#[system(reads = (Radius, Solid, Velocity), writes = Position, posts = Touch)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Collide;

impl Update for Collide {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let largest = join(&me.radius).fold(0.0, |largest, (_, radius)| radius.0.max(largest));
        for (a, b) in cx.pairs::<Position>(2.0 * largest) {
            let (Some(size_a), Some(size_b)) = (me.radius.get(a), me.radius.get(b)) else {
                continue;
            };
            let Some((at_a, at_b)) = me.position.get_pair_mut(a, b) else { continue };
            let gap = at_a.0 - at_b.0;
            let depth = size_a.0 + size_b.0 - gap.length();
            if depth <= 0.0 {
                continue;
            }
            // How readily each yields, if it is solid.
            let gives = [(a, b), (b, a)].map(|(body, other)| {
                let solid = me.solid.get(body)?;
                cx.send(other, Touch(body));
                Some(if me.velocity.contains(body) { 1.0 / solid.mass } else { 0.0 })
            });
            if let [Some(give_a), Some(give_b)] = gives
                && give_a + give_b > 0.0
            {
                let push = gap.try_normalize().unwrap_or(Vec2::X) * depth / (give_a + give_b);
                at_a.0 += push * give_a;
                at_b.0 -= push * give_b;
            }
        }
    }
}
// ANCHOR_END: collide
