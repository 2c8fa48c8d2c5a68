//! Calling for help, and coming to it.

use super::mind::Mood;
use crate::health::Critical;
use crate::motion::{Heading, Position};
use crate::prelude::*;

/// An enemy is in trouble.
#[event(game)]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CryForHelp {
    /// Where it is.
    pub at: Vec2,
}

/// Cries for help once its health is critical.
#[behavior(reads = Position, on = Critical, posts = CryForHelp)]
#[derive(Clone, Serialize, Deserialize)]
pub struct CallForHelp;

impl On<Critical> for CallForHelp {
    fn on(&mut self, _: &Critical, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(CryForHelp { at: me.position.0 });
    }
}

/// Answers a nearby cry by hunting, and for a moment faster than usual.
#[behavior(reads = (Position, Mood), writes = Heading, on = CryForHelp, spawns = Definition)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Rally {
    earshot: f32,
    #[serde(default)]
    hurry_until: f64,
}

impl On<CryForHelp> for Rally {
    fn on(&mut self, cry: &CryForHelp, me: Me<Self>, cx: &mut Cx<Self>) {
        if me.position.0.distance(cry.at) < self.earshot && *me.mood != Mood::Afraid {
            cx.apply_definition(cx.entity(), "hunting", ());
            self.hurry_until = cx.time() + 1.5;
        }
    }
}

impl Update for Rally {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if cx.time() < self.hurry_until {
            me.heading.0 = me.heading.0.normalize_or_zero() * 1.35;
        }
    }
}
