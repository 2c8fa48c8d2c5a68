//! Running away when badly hurt.

use super::mind::{Mind, Mood};
use crate::health::Critical;
use crate::motion::Heading;
use crate::prelude::*;

/// A fright has worn off.
#[event]
#[derive(Clone, Serialize, Deserialize)]
pub struct Recovered;

// ANCHOR: flee
/// Runs from the player for a while once its health is critical.
#[behavior(writes = (Mind, Heading), on = (Critical, Recovered), posts = Recovered)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Flee {
    seconds: f32,
}

impl On<Critical> for Flee {
    fn on(&mut self, _: &Critical, me: Me<Self>, cx: &mut Cx<Self>) {
        me.mind.mood = Mood::Afraid;
        cx.post_after(self.seconds, Recovered);
    }
}

impl On<Recovered> for Flee {
    fn on(&mut self, _: &Recovered, me: Me<Self>, _: &mut Cx<Self>) {
        me.mind.mood = Mood::Hunting;
    }
}

impl Update for Flee {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        if me.mind.mood == Mood::Afraid {
            me.heading.0 = -me.mind.to_player.normalize_or_zero() * 1.3;
        }
    }
}
// ANCHOR_END: flee
