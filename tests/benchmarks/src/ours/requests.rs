//! Requests other than plain events.

use ecs_core::prelude::*;

use crate::data::{position, sample};
use crate::harness::Case;

/// How many entities there are, and how many operations a run has.
pub const COUNT: usize = 10_000;

#[attribute]
struct Score(u64);

#[attribute]
#[allow(dead_code, reason = "stored and never read")]
struct Place([f32; 3]);

#[event]
struct Ring;

#[event]
struct Gamble;

#[prefab]
struct Spark {
    score: Score,
    place: Place,
}

#[behavior(writes = Score, on = (Ring, Gamble))]
struct Listen;

impl On<Ring> for Listen {
    fn on(&mut self, _: &Ring, me: Me<Self>, _: &mut Cx<Self>) {
        me.score.0 += 1;
    }
}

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

#[world(attributes = (Score, Place), events = (Ring, Gamble), schedule = (Listen, WindUp, Sparkle))]
struct Game;

fn spark(id: usize) -> Spark {
    Spark { score: Score(1), place: Place(position(id)) }
}

fn score(game: &mut Game) -> u64 {
    game.query::<&Score>().map(|score| score.0).sum()
}

pub fn timers() -> Case {
    let mut game = one_thread!(Game);
    game.spawn_batch((0..COUNT).map(|id| (Score(0), Listen, WindUp((id % 50) as f32 / 100.0))));
    (0..60).for_each(|_| tick!(game));
    Case::new(game, |game| tick!(game), score)
}

fn events<E: ecs_core::LocalEvent + Listed<Game>>(event: fn() -> E) -> Case {
    let mut game = one_thread!(Game);
    let all = game.spawn_batch((0..10 * COUNT).map(|_| (Score(0), Listen)));
    let targets: Vec<_> = sample(COUNT, all.len(), 1).into_iter().map(|id| all[id]).collect();
    let run = move |game: &mut Game| {
        targets.iter().for_each(|&target| game.send(target, event()));
        tick!(game);
    };
    Case::new(game, run, score)
}

pub fn plain_event() -> Case {
    events(|| Ring)
}

pub fn rolling_event() -> Case {
    events(|| Gamble)
}

pub fn spawn_from_logic() -> Case {
    let mut game = one_thread!(Game);
    game.spawn_batch((0..COUNT).map(|_| Sparkle(None)));
    Case::new(game, |game| tick!(game), score)
}

pub fn spawn_from_host() -> Case {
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
