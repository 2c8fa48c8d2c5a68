//! The world, of which there is one for each map.

use crate::prelude::*;
use crate::{Outcome, caravan::*, effects::*, growth::*, hauling::*};
use crate::{motion::*, needs::*, raids::*, tasks::*};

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

/// The home map and an outpost, between which a caravan goes.
pub struct Colony {
    pub maps: [Map; 2],
    pub crossings: u32,
}

impl Colony {
    pub fn new(seed: u64, villages: u32) -> Outcome<Self> {
        let mut maps = [Map::settled(seed, villages)?, Map::settled(!seed, 1)?];
        maps[0].spawn_definition("wagon", Position(vec2(-SPACING / 2.0, 0.0)))?;
        Ok(Self { maps, crossings: 0 })
    }

    // ANCHOR: caravan
    pub fn step(&mut self) -> Outcome {
        for (here, there) in [(0, 1), (1, 0)] {
            self.maps[here].tick(STEP)?;
            let wagons: Vec<_> = self.maps[here].drain::<Departs>().filter_map(|it| it.0).collect();
            for wagon in wagons {
                // The passengers are its children, and their effects are theirs.
                let caravan = self.maps[here].export(&[wagon])?;
                self.maps[there].import(&caravan)?;
                self.maps[here].despawn(wagon);
                self.crossings += 1;
            }
        }
        Ok(())
    }
    // ANCHOR_END: caravan
}

/// A line on how the workers of `map` are doing.
pub fn census(map: &Map) -> String {
    use Task::*;
    let tasks =
        [Idle, Fetch, Haul, Eat, Sleep].map(|it| format!("{it:?} {}", map.find(&it).count()));
    let meals: u64 = map.query::<&Stock>().map(|stock| u64::from(stock.0)).sum();
    format!("{} workers ({}), {meals} meals", map.query::<&Task>().count(), tasks.join(", "))
}
