//! What a worker is about, and how one task leads to the next.

use crate::motion::Arrived;
use crate::prelude::*;

/// Each is a state among the definitions, with Behaviors of its own.
#[attribute(indexed)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Task {
    Idle,
    Fetch,
    Haul,
    Eat,
    Sleep,
}

/// It is time to decide something.
#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Think;

/// Posts [`Think`] about every so many seconds, and out of step with the others.
#[behavior(on = Attached, posts = Think)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Ponder(f32);

impl On<Attached> for Ponder {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        let period = self.0 * cx.rng().range(0.5_f32..1.5);
        cx.post_every(period, Think).bind(cx);
    }
}

#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Done;

/// Stays for a while where it has arrived, and then enters another state.
#[behavior(on = (Arrived, Done), posts = Done, spawns = Definition)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Linger {
    seconds: f32,
    then: Definition,
}

impl On<Arrived> for Linger {
    fn on(&mut self, _: &Arrived, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_after(self.seconds, Done).bind(cx);
    }
}

impl On<Done> for Linger {
    fn on(&mut self, _: &Done, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.apply(cx.entity(), self.then);
    }
}
