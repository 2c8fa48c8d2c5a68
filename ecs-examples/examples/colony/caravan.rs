//! A wagon that takes workers from one map to the other.

use crate::motion::{Arrived, Place, Position};
use crate::prelude::*;
use crate::tasks::Task;

/// Which way a wagon is going. Each is a state among the definitions.
#[attribute]
#[derive(Clone, Serialize, Deserialize)]
pub enum Leg {
    Inward,
    Outward,
}

/// Where it arrives, lets its passengers out, and takes up the nearest idle workers.
#[behavior(
    reads = Position,
    peeks = (Position, Task),
    on = Arrived,
    inserts = Position,
    parents,
    disables,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Exchange {
    seats: usize,
}

impl On<Arrived> for Exchange {
    fn on(&mut self, _: &Arrived, me: Me<Self>, cx: &mut Cx<Self>) {
        for passenger in cx.children(cx.entity()) {
            cx.remove_parent(passenger);
            cx.insert(passenger, *me.position);
            cx.set_enabled(passenger, true);
        }
        let mut seats = self.seats;
        for (worker, _) in cx.nearest::<Position>(me.position.point(), 200.0) {
            if seats > 0 && cx.peek::<Task>(worker) == Some(&Task::Idle) {
                cx.set_parent(worker, cx.entity());
                cx.set_enabled(worker, false);
                seats -= 1;
            }
        }
    }
}

/// A wagon is at the gate. The host takes it from there.
#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Departs;

/// Asks to leave where it arrives, and starts from the gate of the map that it comes to.
#[behavior(
    writes = Position,
    peeks = (Place, Position),
    on = (Arrived, Imported),
    posts = Departs,
    spawns = Definition,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Cross;

impl On<Arrived> for Cross {
    fn on(&mut self, _: &Arrived, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post(Departs);
    }
}

impl On<Imported> for Cross {
    fn on(&mut self, _: &Imported, me: Me<Self>, cx: &mut Cx<Self>) {
        let gate = cx.find(&Place::Gate).find_map(|gate| cx.peek::<Position>(gate));
        *me.position = gate.copied().unwrap_or(*me.position);
        cx.apply_definition(cx.entity(), "inward", ());
    }
}
