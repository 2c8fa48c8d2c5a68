//! Where things are, and how they get somewhere else.

use crate::prelude::*;

#[attribute(spatial)]
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Position(pub Vec2);

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        self.0.extend(0.0).into()
    }
}

/// Distance per second.
#[attribute]
#[derive(Clone, Serialize, Deserialize)]
pub struct Speed {
    pub base: f32,
    /// What effects add, as a share of `base`.
    #[serde(default)]
    pub bonus: f32,
}

/// Leads from a walker to what it is walking to.
#[relation]
#[derive(Clone, Serialize, Deserialize)]
pub struct HeadsFor;

/// A walker has reached this entity.
#[event]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arrived(pub Entity);

#[behavior(
    reads = Speed,
    writes = Position,
    peeks = (Position, HeadsFor),
    links = HeadsFor,
    posts = Arrived,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Walk;

impl Update for Walk {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        let Some(goal) = cx.linked::<HeadsFor>(cx.entity()) else { return };
        let Some(there) = cx.peek::<Position>(goal) else { return };
        let way = there.0 - me.position.0;
        if way.length() < 4.0 {
            cx.unlink::<HeadsFor>(cx.entity(), goal);
            cx.post(Arrived(goal));
        } else {
            let speed = me.speed.base * (1.0 + me.speed.bonus).max(0.2);
            me.position.0 += way.clamp_length_max(speed * cx.dt());
        }
    }
}

// ANCHOR: visit
/// What a building is for.
#[attribute(indexed)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    Store,
    House,
    Gate,
}

/// Heads for the nearest such place.
#[behavior(reads = Position, peeks = (Place, Position), on = Attached, links = HeadsFor)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Visit(Place);

impl On<Attached> for Visit {
    fn on(&mut self, _: &Attached, me: Me<Self>, cx: &mut Cx<Self>) {
        let distance = |place| Some(cx.peek::<Position>(place)?.0.distance_squared(me.position.0));
        let places = cx.find(&self.0).filter_map(|place| Some((place, distance(place)?)));
        if let Some((place, _)) = places.min_by(|a, b| a.1.total_cmp(&b.1)) {
            cx.link(cx.entity(), place, HeadsFor);
        }
    }
}
// ANCHOR_END: visit
