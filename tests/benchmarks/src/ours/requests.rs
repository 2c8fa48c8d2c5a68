//! What each sort of request costs, from being made to being carried out.

use ecs_core::prelude::*;

use crate::Result;
use crate::data::{position, sample};
use crate::harness::{Case, Entry, Plan, measure};
use crate::options::Options;
use crate::report::{Table, number};
use crate::rows::{Row, Workload};
use crate::suite::{Build, Suite};
use crate::target::OURS;

/// How many entities there are, and how many operations a run has.
const COUNT: usize = 10_000;

#[attribute]
struct Score(u64);

#[attribute]
#[allow(dead_code, reason = "stored and never read")]
struct Place([f32; 3]);

#[event]
struct Ring;

#[event]
struct Gamble;

#[event]
struct Rumour;

#[prefab]
struct Spark {
    score: Score,
    place: Place,
}

#[behavior(writes = Score, on = (Ring, Gamble, Rumour))]
struct Listen;

impl On<Ring> for Listen {
    fn on(&mut self, _: &Ring, me: Me<Self>, _: &mut Cx<Self>) {
        me.score.0 += 1;
    }
}

macro_rules! gossips {
    ($($name:ident)*) => {$(
        impl On<Rumour> for $name {
            fn on(&mut self, _: &Rumour, me: Me<Self>, _: &mut Cx<Self>) {
                me.score.0 += 1;
            }
        }
    )*};
}

macro_rules! absent_gossips {
    ($($name:ident)*) => {
        $(#[behavior(writes = Score, on = Rumour)] struct $name;)*
        gossips!($($name)*);
    };
}
gossips!(Listen);
absent_gossips!(G1 G2 G3 G4 G5 G6 G7);

impl On<Gamble> for Listen {
    fn on(&mut self, _: &Gamble, me: Me<Self>, cx: &mut Cx<Self>) {
        me.score.0 += cx.rng().range(0..6_u64);
    }
}

/// Sets a timer in each tick, for up to half a second.
#[behavior(posts = Ring)]
struct WindUp(f32);

impl Update for WindUp {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        cx.post_after(self.0, Ring);
    }
}

#[behavior(spawns = Spark, despawns)]
struct Sparkle(Option<Entity>);

impl Update for Sparkle {
    fn update(&mut self, _: Me<Self>, cx: &mut Cx<Self>) {
        self.0.into_iter().for_each(|old| cx.despawn(old));
        self.0 = Some(cx.spawn(spark(0)));
    }
}

#[world(
    attributes = (Score, Place),
    events = (Ring, Gamble, Rumour),
    schedule = (G1, G2, G3, Listen, G4, G5, G6, G7, WindUp, Sparkle),
)]
struct Game;

fn spark(id: usize) -> Spark {
    Spark { score: Score(1), place: Place(position(id)) }
}

fn score(game: &mut Game) -> u64 {
    game.query::<&Score>().map(|score| score.0).sum()
}

fn timers() -> Case {
    let mut game = one_thread!(Game);
    game.spawn_batch((0..COUNT).map(|id| (Score(0), Listen, WindUp((id % 50) as f32 / 100.0))));
    (0..60).for_each(|_| tick!(game));
    Case::new(game, |game| tick!(game), score)
}

fn events<E: ecs_core::LocalEvent + Listed<Game>>(event: fn() -> E) -> Case {
    let mut game = one_thread!(Game);
    let all = game.spawn_batch((0..10 * COUNT).map(|_| (Score(0), Listen)));
    // The other subscribers are on entities that no event is sent to.
    game.spawn((Score(0), G1, G2, G3, G4, G5, G6, G7));
    let targets: Vec<_> = sample(COUNT, all.len(), 1).into_iter().map(|id| all[id]).collect();
    let run = move |game: &mut Game| {
        targets.iter().for_each(|&target| game.send(target, event()));
        tick!(game);
    };
    Case::new(game, run, score)
}

fn spawn_from_logic() -> Case {
    let mut game = one_thread!(Game);
    game.spawn_batch((0..COUNT).map(|_| Sparkle(None)));
    Case::new(game, |game| tick!(game), score)
}

fn spawn_from_host() -> Case {
    let mut game = one_thread!(Game);
    let mut sparks = game.spawn_batch((0..COUNT).map(spark));
    let run = move |game: &mut Game| {
        for (id, old) in sparks.iter_mut().enumerate() {
            game.despawn(*old);
            *old = game.spawn(spark(id));
        }
    };
    Case::new(game, run, score)
}

type Request = (&'static str, Build);

pub const TIMER: &str = "request: a timer, set and fired";

const PLAIN: Request = ("request: a plain event", |_| vec![events(|| Ring)]);
const ROLLING: Request = ("request: an event whose handler rolls", |_| vec![events(|| Gamble)]);
const WIDELY_HEARD: Request =
    ("request: an event with 8 subscribers, 1 of them there", |_| vec![events(|| Rumour)]);
const TIMED: Request = (TIMER, |_| vec![timers()]);
const SPAWN: Request = ("request: a spawn and a despawn", |_| vec![spawn_from_logic()]);
const HOSTS_SPAWN: Request = ("request: the same by the host", |_| vec![spawn_from_host()]);

pub fn rows() -> [Row; 6] {
    [PLAIN, ROLLING, WIDELY_HEARD, TIMED, SPAWN, HOSTS_SPAWN].map(|(name, build)| Row {
        name: name.into(),
        workload: Workload::Alone(COUNT),
        target: None,
        ours: Some(build),
    })
}

/// Times the dearer requests in turns with the simpler ones that they are judged by.
pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    const LIMIT: f64 = 1.5;
    let mut table =
        Table::new("Least nanoseconds per request.", &["Request", "Its time", "The other's"]);
    for (judged, other) in [(ROLLING, PLAIN), (WIDELY_HEARD, PLAIN), (SPAWN, HOSTS_SPAWN)] {
        let cases = [judged, other].into_iter().flat_map(|it| it.1(Workload::Alone(COUNT)));
        let mut entries: Vec<_> = cases.map(|case| Entry { name: OURS, case }).collect();
        let figures = measure(&mut entries, Plan::repeated(COUNT), options.rounds);
        let [own, others] = [0, 1].map(|side| figures[side].nanoseconds);
        let target = format!("within {LIMIT}x of `{}`", other.0);
        let cells = [judged.0.into(), number(own), number(others)];
        table.push(cells, &target, Some(own <= LIMIT * others));
    }
    Ok(table)
}
