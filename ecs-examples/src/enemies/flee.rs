//! Running away when badly hurt.

use super::mind::Prey;
use crate::health::Critical;
use crate::motion::Heading;
use crate::prelude::*;

/// A fright has worn off.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Recovered;

// ANCHOR: flee
/// Is afraid for a while once its health is critical.
#[behavior(on = (Critical, Recovered), posts = Recovered, spawns = Definition)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Flee {
    seconds: f32,
}

impl On<Critical> for Flee {
    fn on(&mut self, _: &Critical, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.apply_definition(cx.entity(), "afraid", ());
        cx.post_after(self.seconds, Recovered);
    }
}

impl On<Recovered> for Flee {
    fn on(&mut self, _: &Recovered, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.apply_definition(cx.entity(), "hunting", ());
    }
}

/// Runs from the nearest player. An enemy has it only while it is afraid.
#[behavior(peeks = Prey, writes = Heading)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Retreat;

impl Update for Retreat {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let ways = cx.targets(cx.entity()).map(|(_, Prey(way))| way.normalize_or_zero());
        me.heading.0 = ways.sum::<Vec2>() * -1.3;
    }
}
// ANCHOR_END: flee
