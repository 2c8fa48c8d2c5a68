//! Jobs: a worker claims goods, fetches them, and hauls them into a store.

use crate::motion::{Arrived, HeadsFor, Position};
use crate::prelude::*;
use crate::tasks::Think;

/// So many meals, in a basket.
#[attribute]
#[derive(Clone, Serialize, Deserialize)]
pub struct Goods(pub u32);

/// The meals in a store.
#[attribute(on = Delivered)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Stock(pub u32);

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Delivered(u32);

impl On<Delivered> for Stock {
    fn on(&mut self, delivered: &Delivered, _: Me<Self>, _: &mut Cx<Self>) {
        self.0 = self.0.saturating_add(delivered.0);
    }
}

// ANCHOR: claim
/// Leads from a worker to the goods that nobody else may take.
#[relation(exclusive)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Claims;

/// Claims the nearest free goods. Of two who try at once, only one hears `Linked`.
#[behavior(
    reads = Position,
    peeks = (Position, Goods, Claims),
    on = (Think, Linked<Claims>),
    links = (Claims, HeadsFor),
    spawns = Definition,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct FindWork {
    sight: f32,
}

impl On<Think> for FindWork {
    fn on(&mut self, _: &Think, me: Me<Self>, cx: &mut Cx<Self>) {
        let is_free = |it| cx.peek::<Goods>(it).is_some() && cx.sources::<Claims>(it).len() == 0;
        let mut near = cx.nearest::<Position>(me.position.point(), self.sight);
        if let Some((goods, _)) = near.find(|&(it, _)| is_free(it)) {
            cx.link(cx.entity(), goods, Claims);
        }
    }
}

impl On<Linked<Claims>> for FindWork {
    fn on(&mut self, claim: &Linked<Claims>, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.link(cx.entity(), claim.target, HeadsFor);
        cx.apply_definition(cx.entity(), "fetching", ());
    }
}
// ANCHOR_END: claim

/// Picks up what it has walked to, which is then off the map.
#[behavior(on = Arrived, disables)]
#[derive(Clone, Serialize, Deserialize)]
pub struct PickUp;

impl On<Arrived> for PickUp {
    fn on(&mut self, &Arrived(goods): &Arrived, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.set_enabled(goods, false);
    }
}

/// Hands its load over where it arrives, or drops it where it dies.
#[behavior(
    reads = Position,
    peeks = (Goods, Claims),
    on = (Arrived, Despawning),
    posts = Delivered,
    inserts = Position,
    despawns,
    disables,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Carry;

impl On<Arrived> for Carry {
    fn on(&mut self, &Arrived(store): &Arrived, _: Me<Self>, cx: &mut Cx<Self>) {
        let Some(load) = cx.linked::<Claims>(cx.entity()) else { return };
        cx.send(store, Delivered(cx.peek::<Goods>(load).map_or(0, |goods| goods.0)));
        cx.despawn(load);
    }
}

impl On<Despawning> for Carry {
    fn on(&mut self, _: &Despawning, me: Me<Self>, cx: &mut Cx<Self>) {
        let Some(load) = cx.linked::<Claims>(cx.entity()) else { return };
        cx.insert(load, *me.position);
        cx.set_enabled(load, true);
    }
}
