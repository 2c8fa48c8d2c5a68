//! A small game that uses a little of every topic, for several targets.
#![allow(dead_code, reason = "no target uses all of it")]

use ecs_core::definitions::Source;
use ecs_core::timeline::Timeline;
use ecs_core::{Timer, lifecycle::*, prelude::*, relations::*, search::*, timers::*};
use serde::{Deserialize, Serialize};

macro_rules! data {
    ($(#[$($mark:tt)*] $item:item)*) => {$(
        #[$($mark)*]
        #[derive(Clone, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

data! {
    #[attribute(spatial)] pub struct Position(f32, f32);
    #[attribute(guarded, watched)] pub struct Health { now: u32, max: u32 }
    #[attribute] pub enum Task { Idle, Haul }
    #[attribute(sparse)] pub struct Home { at: Option<Entity>, name: String }
    #[resource] #[derive(Default)] pub struct Motto(String);
    #[event] pub struct Hit { amount: u32 }
    #[relation(many)] pub struct Likes(u8);
    #[relation(exclusive, acyclic, despawn_with_target)] pub struct Rides;
    #[behavior(writes = Health, on = Hit, despawns)] pub struct Mortal;
    #[behavior(writes = Position, on = Attached, posts = Hit)] pub struct Walk(Option<Timer>);
    #[prefab(state = Task)] pub struct Hauling(Task, Position, Walk);
}

impl Spatial for Position {
    fn point(&self) -> [f32; 3] {
        [self.0, self.1, 0.0]
    }
}

impl Guard for Health {
    fn constrain(&mut self) {
        self.now = self.now.min(self.max);
    }
}

impl On<Hit> for Mortal {
    fn on(&mut self, hit: &Hit, mut me: Me<Self>, cx: &mut Cx<Self>) {
        me.health.modify(|health| health.now = health.now.saturating_sub(hit.amount));
        if me.health.now == 0 {
            cx.despawn(cx.entity());
        }
    }
}

impl Update for Walk {
    fn update(&mut self, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0 += 1.0;
    }
}

impl On<Attached> for Walk {
    fn on(&mut self, _: &Attached, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0 = Some(cx.post_every(1.5, Hit { amount: 1 }).bind(cx));
    }
}

#[scripts(writes = (Position, Health), peeks = Position, links = Likes, on = Hit, posts = Hit)]
pub struct Mods;

#[world(
    attributes = (Position, Health, Task, Home),
    resources = Motto,
    relations = (Likes, Rides),
    events = Hit,
    schedule = (Walk, ..Mods, Mortal),
    definitions,
)]
#[derive(Clone, Serialize, Deserialize)]
pub struct Village;

const FILES: [(&str, &str); 3] = [
    ("Venom.rhai", include_str!("../seeds/scripts/Venom.rhai")),
    ("Brood.rhai", include_str!("../seeds/scripts/Brood.rhai")),
    (
        "all.toml",
        "viper = { Health = { now = 5, max = 5 }, Position = [0, 0], Mortal = {}, Venom = {}, Brood = {} }",
    ),
];

thread_local! {
    static EMPTY: Village = {
        let mut village = Village::new();
        village.set_threads(1);
        for (name, text) in FILES {
            village.load_definitions(Source::text(name, text)).expect("the files are sound");
        }
        village
    };
}

/// A world that has the files, and no entity.
pub fn empty() -> Village {
    EMPTY.with(Village::clone)
}

/// A viper, a hauler who rides it, and the hauler's child, who is switched off.
pub fn busy() -> Village {
    let mut village = empty();
    let viper = village.spawn_definition("viper", ()).unwrap();
    let hauling = Hauling(Task::Haul, Position(1.0, 2.0), Walk(None));
    let hauler = village.spawn((hauling, Health { now: 3, max: 9 }, Mortal));
    let child = village.spawn_child(hauler, Home { at: Some(viper), name: "Zoë".into() }).unwrap();
    village.link(hauler, viper, Rides).and(village.link(child, viper, Likes(2))).unwrap();
    village.send_after(2.5, child, Hit { amount: 1 });
    village.set_enabled(child, false).and(village.tick(0.5)).unwrap();
    village
}

/// Whom the host hits in one step, and how hard.
pub type Input = Option<(Entity, u32)>;
pub type Recording = Timeline<Village, Input, fn(&mut Village, &Input)>;

pub fn play(village: &mut Village, input: &Input) {
    if let Some((target, amount)) = *input {
        village.send(target, Hit { amount });
    }
    _ = village.tick(1.0);
}

/// Requires that `village` runs, and comes through a save unchanged.
pub fn assert_sound(village: &mut Village) {
    let mut again = empty();
    again.load_bytes(village.to_bytes().unwrap()).unwrap();
    (0..3).for_each(|_| [&mut *village, &mut again].into_iter().for_each(|it| play(it, &None)));
    assert_eq!(village.difference(&again), None);
}
