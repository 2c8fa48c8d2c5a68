//! Riding on another entity. A turret is its tank's child, so it goes when the tank does.

use crate::motion::Position;
use crate::prelude::*;

// ANCHOR: mounted
/// Stays on top of its parent.
#[behavior(writes = Position, peeks = Position)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Mounted;

impl Update for Mounted {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(mount) = cx.parent(cx.entity()).and_then(|parent| cx.peek(parent)) {
            *me.position = *mount;
        }
    }
}
// ANCHOR_END: mounted
