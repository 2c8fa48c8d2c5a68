//! Finding what touches what, and keeping solid things apart.

use crate::grid::Grid;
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
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Collide {
    /// Filled anew on each tick, so a save need not hold it.
    #[serde(skip)]
    grid: Grid<Body>,
}

impl Update for Collide {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let mut solid_pairs = Vec::new();
        self.grid.clear();
        let bodies = join((&me.position, &me.radius, maybe(&me.solid), maybe(&me.velocity)));
        for (entity, (position, radius, solid, velocity)) in bodies {
            let give = solid.map(|solid| velocity.map_or(0.0, |_| 1.0 / solid.mass));
            let body = Body { entity, radius: radius.0, give };
            self.grid.insert(position.0, radius.0, body, |other| {
                for (a, b) in [(body, other), (other, body)] {
                    if b.give.is_some() {
                        cx.send(a.entity, Touch(b.entity));
                    }
                }
                if let (Some(a), Some(b)) = (body.give, other.give)
                    && a + b > 0.0
                {
                    solid_pairs.push((body, other, a / (a + b)));
                }
            });
        }
        for (a, b, share) in solid_pairs {
            let Some((at_a, at_b)) = me.position.get_pair_mut(a.entity, b.entity) else { continue };
            let gap = at_a.0 - at_b.0;
            let depth = a.radius + b.radius - gap.length();
            if depth > 0.0 {
                let push = gap.try_normalize().unwrap_or(Vec2::X) * depth;
                at_a.0 += push * share;
                at_b.0 -= push * (1.0 - share);
            }
        }
    }
}
// ANCHOR_END: collide

#[derive(Clone, Copy)]
struct Body {
    entity: Entity,
    radius: f32,
    /// How readily it yields, or `None` if it is not solid.
    give: Option<f32>,
}
