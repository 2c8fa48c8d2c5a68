//! Things that do not last.

use crate::prelude::*;

/// The seconds that an entity has left.
#[attribute]
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Lifetime(pub f32);

/// Despawns an entity at the end of its lifetime.
#[behavior(writes = Lifetime, despawns)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Expire;

impl Update for Expire {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.lifetime.0 -= cx.dt();
        if me.lifetime.0 <= 0.0 {
            cx.despawn(cx.entity());
        }
    }
}
