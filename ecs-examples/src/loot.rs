//! What the dead leave behind: pickups, or more enemies.

use crate::health::Killed;
use crate::motion::{Position, Velocity, scatter};
use crate::prelude::*;

// ANCHOR: loot
/// Scatters things when it is killed.
#[behavior(reads = Position, on = Killed, spawns = Definition, inserts = (Position, Velocity))]
#[derive(Clone, Serialize, Deserialize)]
pub struct Loot {
    /// Each thing, and how many fall on average: 2.5 is two, and a third half of the time.
    drops: Vec<(Definition, f32)>,
}

impl On<Killed> for Loot {
    fn on(&mut self, _: &Killed, me: Me<Self>, cx: &mut Cx<Self>) {
        for &(thing, average) in &self.drops {
            for _ in 0..(average + cx.rng().fraction()) as u8 {
                let toss = scatter(cx.rng(), Vec2::splat(260.0));
                cx.spawn_definition(thing, (Position(me.position.0 + toss * 0.03), Velocity(toss)));
            }
        }
    }
}
// ANCHOR_END: loot
