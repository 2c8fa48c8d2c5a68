//! Enemies that keep up with the players' growing power.

use crate::health::Health;
use crate::prelude::*;
use crate::waves::Wave;

/// Arrives with more health in later waves: at first hardly, then steeply.
#[behavior(reads = Wave, writes = Health, on = Attached)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Toughen {
    /// The wave in which its health has doubled.
    doubles_by: f32,
}

impl On<Attached> for Toughen {
    fn on(&mut self, _: &Attached, mut me: Me<Self>, _: &mut Cx<Self>) {
        let progress = me.wave.0 as f32 / self.doubles_by;
        let factor = 1.0 + progress * progress;
        me.health.modify(|health| health.max = (health.max as f32 * factor) as i32);
    }
}
