//! A world that has some of every sort of state.
//!
//! The saves in `fixtures` were written by it, so what it does must not change.

use ecs_core::Random;
use ecs_core::Timer;
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

macro_rules! saved {
    ($(#[$mark:meta] $item:item)*) => {$(
        #[$mark]
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

saved! {
    #[attribute] pub struct Position { pub x: f32, pub y: f32 }
    #[attribute(guarded, watched)] pub struct Health { pub current: i32, pub max: i32 }
    #[attribute(sparse, name = "Label")] pub struct Name(pub String);
    #[attribute] pub struct Stock<T>(pub Vec<T>);
    #[attribute] pub enum Mood { Calm, Wary(u8), Hunting { prey: Entity } }

    #[event] pub struct Bite(pub i32);
    #[event] pub struct Hatch;
    #[event(game)] pub struct Rain { pub inches: f64 }
    #[event] pub struct Died(pub Option<String>);

    #[behavior(writes = Position)] pub struct Wander { pub pace: f32 }
    #[behavior(
        reads = Option<Name>,
        writes = (Health, Journal),
        on = (Bite, Rain, Changed<Health>),
        posts = Died,
        despawns,
    )]
    pub struct Suffer;
    #[behavior(
        on = (Attached, Hatch),
        posts = (Hatch, Bite),
        spawns = (Ant, Restless),
        inserts = (Mood, Name),
        parents,
        despawns,
    )]
    pub struct Queen { pub next: Option<Timer> }
    #[system(posts = Rain)] #[derive(Default)] pub struct Weather { pub dry: u32 }
    #[system(writes = Journal)] pub struct Scribe;
    #[resource] pub struct Journal { pub trail: u64, pub luck: Random, pub bites: BTreeMap<String, u32> }
}

impl Default for Journal {
    fn default() -> Self {
        Self { trail: 0, luck: Random::new(5), bites: BTreeMap::new() }
    }
}

impl Journal {
    /// Depends on everything that was noted, and on the order.
    fn note(&mut self, word: u64) {
        self.trail = (self.trail.rotate_left(7) ^ word).wrapping_mul(31) ^ self.luck.bits();
    }
}

#[prefab]
pub struct Ant(Position, Health, Wander, Suffer);

impl Ant {
    pub fn new(x: f32) -> Self {
        Self(Position { x, y: 0.0 }, Health { current: 9, max: 9 }, Wander { pace: 1.5 }, Suffer)
    }
}

#[prefab(requires = Position)]
pub struct Restless(Wander);

impl Guard for Health {
    fn constrain(&mut self) {
        self.current = self.current.clamp(0, self.max);
    }
}

impl Update for Wander {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.position.x += cx.rng().range(-1.0..1.0_f32) * self.pace;
        me.position.y += cx.dt();
    }
}

impl On<Bite> for Suffer {
    fn on(&mut self, bite: &Bite, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.journal.note(cx.rng().bits() ^ cx.entity().to_bits());
        let name = me.name.map_or("nobody", |name| &name.0);
        let bites = me.journal.bites.entry(name.to_owned()).or_default();
        *bites = bites.wrapping_add(1);
        me.health.modify(|health| health.current = health.current.saturating_sub(bite.0));
    }
}

impl On<Rain> for Suffer {
    fn on(&mut self, rain: &Rain, me: Me<Self>, cx: &mut Cx<Self>) {
        me.journal.note(rain.inches.to_bits() ^ cx.entity().to_bits());
    }
}

impl On<Changed<Health>> for Suffer {
    fn on(&mut self, change: &Changed<Health>, me: Me<Self>, cx: &mut Cx<Self>) {
        me.journal.note((change.before.current as u64) << 32 | change.after.current as u64);
        if change.after.current == 0 {
            cx.post(Died(me.name.map(|name| name.0.clone())));
            cx.despawn(cx.entity());
        }
    }
}

impl Queen {
    /// Makes a request of every sort.
    fn lay(&mut self, cx: &mut Cx<Self>) {
        let (ant, doomed) = (cx.spawn(Ant::new(1.0)), cx.spawn(Ant::new(2.0)));
        cx.set_parent(ant, cx.entity());
        cx.insert(ant, Mood::Hunting { prey: doomed });
        cx.insert(ant, Name(format!("ant {ant}")));
        cx.apply(ant, Restless(Wander { pace: 3.0 }));
        cx.apply(cx.entity(), Restless(Wander { pace: 0.5 }));
        cx.remove::<Mood>(cx.entity());
        cx.despawn(doomed);
        cx.send(doomed, Bite(1));
        let spared = cx.send_after(0.5, ant, Bite(100));
        cx.send_after(1.0, ant, Bite(2));
        cx.send_after(1.0, ant, Bite(3));
        cx.cancel(spared);
        self.next = Some(cx.post_after(2.0, Hatch));
    }
}

impl On<Attached> for Queen {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        self.lay(cx);
    }
}

impl On<Hatch> for Queen {
    fn on(&mut self, _: &Hatch, _: Me<Self>, cx: &mut Cx<Self>) {
        if let Some(next) = self.next {
            cx.cancel(next);
        }
        self.lay(cx);
    }
}

impl Update for Weather {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.dry = self.dry.wrapping_add(1) % 3;
        if self.dry == 0 {
            cx.post_after(0.75, Rain { inches: cx.time() });
        }
    }
}

impl Update for Scribe {
    fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
        me.journal.note(cx.rng().bits());
    }
}

pub struct Frame;

#[world(
    attributes = (Position, Health, Name, Stock<u8>, Stock<String>, Mood),
    resources = Journal,
    events = (Bite, Hatch, Rain),
    outputs = Died,
    schedule = (Wander, Suffer, Queen, Weather),
    schedules = (Frame: Scribe),
)]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Colony;

/// A small colony in the middle of everything.
pub fn busy() -> Colony {
    let mut colony = Colony::new();
    colony.set_seed(11);
    let mut limits = colony.limits();
    (limits.depth, limits.requests, limits.calls) = (500, 6000, 70_000);
    colony.set_limits(limits);
    let queen = colony.spawn((Queen { next: None }, Mood::Wary(3), Stock(vec![1_u8, 200])));
    let [first, second, third] = [0.0, 4.0, 8.0].map(|x| colony.spawn(Ant::new(x)));
    colony.insert(first, (Name("Zoë".into()), Stock(vec!["leaf".to_owned()]), Mood::Calm)).unwrap();
    colony.insert(third, Name("Max".into())).unwrap();
    colony.set_parent(second, queen).unwrap();
    colony.set_parent(first, queen).unwrap();
    (0..3).for_each(|_| colony.tick(0.25).unwrap());
    colony.send(third, Bite(50));
    colony.send(first, Bite(1));
    colony.run::<Frame>(0.0).unwrap();

    colony.modify(second, |health: &mut Health| health.current = 4);
    colony.post(Rain { inches: 0.5 });
    colony.spawn((Queen { next: None }, Mood::Calm, Stock(vec![7_u8])));
    colony.send(first, Bite(2));
    colony
}
