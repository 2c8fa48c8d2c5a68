//! The world, of which there is one for each map.

use crate::prelude::*;
use crate::{Outcome, caravan::*, effects::*, growth::*, hauling::*};
use crate::{motion::*, needs::*, raids::*, tasks::*};
use ecs_core::timeline::Timeline;
use std::path::Path;

pub const STEP: f32 = 1.0 / 60.0;
/// How far apart villages are.
pub const SPACING: f32 = 420.0;

/// How the window draws an entity.
#[attribute]
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Look {
    pub color: u32,
    pub size: f32,
}

#[world(
    attributes = (Position, Speed, Place, Look, Task, Goods, Stock, Needs, Health, Leg),
    relations = (HeadsFor, Claims, Hastens, MadeBy),
    events = (Arrived, Think, Done, Delivered, Order, Fade, Wound),
    outputs = Departs,
    schedule = (
        Walk, Visit, Ponder, SeeToNeeds, FindWork, PickUp, Carry, Dine, Serve, Rest, Linger,
        ModifySpeed, Lasts, Hunt, Suffer, Produce, Exchange, Cross,
    ),
    definitions = "assets",
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Map;

impl Map {
    /// A square of `villages`, with a gate beside the first.
    pub fn settled(seed: u64, villages: u32) -> Outcome<Self> {
        let mut map = Self::new();
        map.load_definitions(Self::embedded_definitions())?;
        map.set_seed(seed);
        map.spawn_definition("gate", Position(vec2(-SPACING / 2.0, 0.0)))?;
        let across = villages.isqrt();
        for number in 0..villages {
            let at = vec2((number % across) as f32, (number / across) as f32) * SPACING;
            map.spawn_definition("village", Position(at))?;
        }
        map.flush()?;
        Ok(map)
    }
}

// ANCHOR: caravan
/// Plays one tick, which `arrivals` come into. Returns the wagons that leave.
fn play(map: &mut Map, arrivals: &Wagons) -> Outcome<Wagons> {
    arrivals.iter().try_for_each(|wagon| map.import(wagon).map(drop))?;
    map.tick(STEP)?;
    let mut leaving = Wagons::new();
    for wagon in map.drain::<Departs>().filter_map(|it| it.0).collect::<Vec<_>>() {
        // The passengers are its children, and their effects are theirs.
        leaving.push(map.export(&[wagon])?);
        map.despawn(wagon);
    }
    Ok(leaving)
}
// ANCHOR_END: caravan

type Wagons = Vec<Export>;
type Play = fn(&mut Map, &Wagons) -> Outcome<Wagons>;

/// The home map and an outpost, between which a caravan goes.
pub struct Colony {
    /// It is recorded, with what comes from the outpost as its input.
    pub home: Timeline<Map, Wagons, Play>,
    pub outpost: Map,
    returning: Wagons,
    pub crossings: usize,
    #[cfg(feature = "inspect")]
    pub inspector: Option<ecs_inspector::Inspector>,
}

impl Colony {
    pub fn new(seed: u64, villages: u32, replay: Option<&Path>) -> Outcome<Self> {
        let mut home = Map::settled(seed, villages)?;
        home.spawn_definition("wagon", Position(vec2(-SPACING / 2.0, 0.0)))?;
        Ok(Self {
            home: match replay {
                Some(path) => Timeline::load(path, home, play as Play)?,
                None => Timeline::new(home, play as Play),
            },
            outpost: Map::settled(!seed, 1)?,
            returning: Wagons::new(),
            crossings: 0,
            #[cfg(feature = "inspect")]
            inspector: None,
        })
    }

    pub fn maps(&self) -> [&Map; 2] {
        [self.home.world(), &self.outpost]
    }

    /// Plays what is due in a sixtieth of a second.
    pub fn step(&mut self) -> Outcome {
        #[cfg(feature = "inspect")]
        let due = self.inspector.as_mut().map_or(1, |it| it.poll_timeline(&mut self.home));
        #[cfg(not(feature = "inspect"))]
        let due = 1;
        for _ in 0..due {
            let (arrivals, replayed) = (std::mem::take(&mut self.returning), self.home.advance()?);
            let leaving = replayed.unwrap_or_else(|| self.home.step(arrivals))?;
            self.returning = play(&mut self.outpost, &leaving)?;
            self.crossings += leaving.len() + self.returning.len();
        }
        Ok(())
    }
}

/// A line on how the workers of `map` are doing.
pub fn census(map: &Map) -> String {
    use Task::*;
    let tasks =
        [Idle, Fetch, Haul, Eat, Sleep].map(|it| format!("{it:?} {}", map.find(&it).count()));
    let meals: u64 = map.query::<&Stock>().map(|stock| u64::from(stock.0)).sum();
    format!("{} workers ({}), {meals} meals", map.query::<&Task>().count(), tasks.join(", "))
}
