//! Eating and sleeping.

use crate::hauling::Stock;
use crate::motion::Arrived;
use crate::prelude::*;
use crate::tasks::Think;

/// The game times at which a worker will next be hungry, and tired.
#[attribute]
#[derive(Clone, Serialize, Deserialize)]
pub struct Needs {
    pub hungry_at: f64,
    pub tired_at: f64,
}

/// Puts a meal and a bed before any other thought. The first of each is due within `start` seconds.
#[behavior(writes = Needs, on = Attached, intercepts = Think, spawns = Definition)]
#[derive(Clone, Serialize, Deserialize)]
pub struct SeeToNeeds {
    start: f64,
}

impl On<Attached> for SeeToNeeds {
    fn on(&mut self, _: &Attached, me: Me<Self>, cx: &mut Cx<Self>) {
        for due in [&mut me.needs.hungry_at, &mut me.needs.tired_at] {
            *due = cx.time() + self.start * f64::from(cx.rng().fraction());
        }
    }
}

impl Intercept<Think> for SeeToNeeds {
    fn intercept(&mut self, _: &mut Think, me: Me<Self>, cx: &mut Cx<Self>) -> Verdict {
        let needs = [(me.needs.hungry_at, "eating"), (me.needs.tired_at, "sleeping")];
        let Some(&(_, state)) = needs.iter().find(|need| need.0 <= cx.time()) else {
            return Verdict::Pass;
        };
        cx.apply_definition(cx.entity(), state, ());
        Verdict::Cancel
    }
}

/// This worker asks a store for a meal.
#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order(Entity);

/// Orders a meal where it arrives, and waits so many seconds for the next.
#[behavior(writes = Needs, on = Arrived, posts = Order)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Dine(f64);

impl On<Arrived> for Dine {
    fn on(&mut self, &Arrived(store): &Arrived, me: Me<Self>, cx: &mut Cx<Self>) {
        me.needs.hungry_at = cx.time() + self.0;
        cx.send(store, Order(cx.entity()));
    }
}

/// Leaves each guest with one of two effects.
#[behavior(writes = Stock, on = Order, spawns = Definition)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Serve {
    meal: Definition,
    no_meal: Definition,
}

impl On<Order> for Serve {
    fn on(&mut self, &Order(guest): &Order, me: Me<Self>, cx: &mut Cx<Self>) {
        cx.spawn_child(guest, if me.stock.0 > 0 { self.meal } else { self.no_meal });
        me.stock.0 = me.stock.0.saturating_sub(1);
    }
}

/// Is rested for so many seconds once it arrives.
#[behavior(writes = Needs, on = Arrived)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Rest(f64);

impl On<Arrived> for Rest {
    fn on(&mut self, _: &Arrived, me: Me<Self>, cx: &mut Cx<Self>) {
        me.needs.tired_at = cx.time() + self.0;
    }
}
