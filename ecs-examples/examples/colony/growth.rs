//! Things that make other things: villages, houses, bushes and raiders' camps.

use crate::motion::Position;
use crate::prelude::*;
use crate::tasks::Think;

/// So many of a definition, within `spread` of their maker.
#[derive(Clone, Serialize, Deserialize)]
struct Batch {
    what: Definition,
    count: usize,
    spread: f32,
}

/// Leads from a thing to its maker.
#[relation]
#[derive(Clone, Serialize, Deserialize)]
pub struct MadeBy(usize);

/// Makes each batch at the start, and one more of it on each thought while some are missing.
#[behavior(
    reads = Position,
    peeks = MadeBy,
    on = (Attached, Think),
    spawns = Definition,
    inserts = Position,
    links = MadeBy,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Produce(Vec<Batch>);

impl Produce {
    fn make(&self, most: usize, centre: Vec2, cx: &mut Cx<Self>) {
        for (number, batch) in self.0.iter().enumerate() {
            let made = cx.sources::<MadeBy>(cx.entity()).filter(|it| it.1.0 == number).count();
            for _ in (made..batch.count).take(most) {
                let offset = vec2(cx.rng().range(-1.0..1.0), cx.rng().range(-1.0..1.0));
                let at = Position(centre + offset * batch.spread);
                let Some(thing) = cx.spawn_definition(batch.what, at) else { break };
                cx.link(thing, cx.entity(), MadeBy(number));
            }
        }
    }
}

impl On<Attached> for Produce {
    fn on(&mut self, _: &Attached, me: Me<Self>, cx: &mut Cx<Self>) {
        self.make(usize::MAX, me.position.0, cx);
    }
}

impl On<Think> for Produce {
    fn on(&mut self, _: &Think, me: Me<Self>, cx: &mut Cx<Self>) {
        self.make(1, me.position.0, cx);
    }
}
