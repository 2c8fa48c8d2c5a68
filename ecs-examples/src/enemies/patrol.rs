//! Wandering, while no player has been noticed.

use crate::motion::{FIELD, Heading, Position, scatter};
use crate::prelude::*;

/// Strolls from one random point to the next.
#[behavior(reads = Position, writes = Heading)]
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Patrol {
    goal: Vec2,
    /// When it gives up on the goal, which may lie inside a pillar.
    until: f64,
}

impl Update for Patrol {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if cx.time() > self.until || me.position.0.distance(self.goal) < 20.0 {
            self.goal = scatter(cx.rng(), FIELD * 0.9);
            self.until = cx.time() + 4.0;
        }
        me.heading.0 = (self.goal - me.position.0).normalize_or_zero() * 0.55;
    }
}
