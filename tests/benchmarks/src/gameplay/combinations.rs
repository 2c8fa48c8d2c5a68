//! Each key, each two keys and all of them in one Behavior, against a plain loop, to find any cliff.

use ecs_core::Random;
use ecs_core::prelude::*;

use super::parts::*;
use super::rules::{COUNT, Point, WIND, confine, count_down, fuse, home, leader, level};
use crate::Result;
use crate::data::{DT, digest, mix, position, total, velocity};
use crate::harness::{Case, Entry, Plan, compare_checksums, measure};
use crate::options::Options;
use crate::report::{Table, number};
use crate::suite::Suite;
use crate::target::{HAND, OURS};

/// A combination has a bit for each, from the lowest.
const KEYS: [&str; 7] = ["optional", "sparse", "resource", "peek", "guard", "roll", "request"];
const OPTIONAL: u8 = 1;
const SPARSE: u8 = 2;
const RESOURCE: u8 = 4;
const PEEK: u8 = 8;
const GUARD: u8 = 16;
const ROLL: u8 = 32;
const REQUEST: u8 = 64;

/// Further from the plain loop than this is a cliff.
const LIMIT: f64 = 3.0;

#[derive(Clone, Copy)]
enum Columns {
    Full,
    /// A random tenth are despawned, and a random half have what is optional or peeked at.
    Holed,
    /// None has that.
    Empty,
}

impl Columns {
    fn is_alive(self, id: usize) -> bool {
        !matches!(self, Self::Holed) || !mix(id as u64).is_multiple_of(10)
    }

    fn has_extras(self, id: usize) -> bool {
        match self {
            Self::Full => true,
            Self::Holed => self.is_alive(id) && mix(!id as u64).is_multiple_of(2),
            Self::Empty => false,
        }
    }
}

/// How far an entity moves, given what it has found. A key that is not among `K` is never looked at.
#[inline(always)]
fn stride<const K: u8>(
    velocity: Point,
    boost: Option<&Boost>,
    cargo: Option<&Cargo>,
    wind: &Point,
    home: impl FnOnce() -> Option<Point>,
) -> Point {
    let boost = boost.filter(|_| K & OPTIONAL != 0).map_or(1.0, |boost| boost.0);
    let cargo = cargo.filter(|_| K & SPARSE != 0).map_or(1.0, |cargo| cargo.0[0]);
    let home = if K & PEEK != 0 { home() } else { None };
    let along = |axis: usize| {
        let speed = if K & RESOURCE != 0 { velocity[axis] + wind[axis] } else { velocity[axis] };
        home.map_or(speed, |home| speed + home[axis]) * (boost * cargo * DT)
    };
    [along(0), along(1), along(2)]
}

/// With `rules::advance` in its place, the plain loops take up to twice as long.
#[inline(always)]
fn add(at: &mut Point, by: Point) {
    *at = [at[0] + by[0], at[1] + by[1], at[2] + by[2]];
}

#[attribute(sparse)]
struct Cargo([f32; 16]);

/// What a roll gave. Libraries roll differently, so it is in no checksum.
#[attribute]
struct Luck(f32);

#[attribute]
struct Fuse(u32);

#[attribute]
struct Leader(Entity);

#[behavior(
    reads = (Velocity, Option<Boost>, Option<Cargo>, Wind, Leader),
    writes = (Position, Level, Luck, Fuse),
    peeks = Home,
    posts = Alarm,
)]
struct Using<const K: u8>;

impl<const K: u8> Update for Using<K> {
    fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
        let home = || cx.peek::<Home>(me.leader.0).map(|home| home.0);
        let stride = stride::<K>(me.velocity.0, me.boost, me.cargo, &me.wind.0, home);
        add(&mut me.position.0, stride);
        if K & GUARD != 0 {
            me.level.modify(|level| level.0 += stride[1]);
        }
        if K & ROLL != 0 {
            me.luck.0 = cx.rng().fraction();
        }
        if K & REQUEST != 0 && count_down(&mut me.fuse.0) {
            cx.post(Alarm);
        }
    }
}

#[behavior(writes = Position, on = Alarm)]
struct Jump;

impl On<Alarm> for Jump {
    fn on(&mut self, _: &Alarm, me: Me<Self>, _: &mut Cx<Self>) {
        me.position.0[2] += 1.0;
    }
}

macro_rules! combinations {
    ($($keys:literal)*) => {
        #[world(
            attributes = (Position, Velocity, Home, Boost, Cargo, Luck, Fuse, Leader, Level),
            resources = Wind,
            events = Alarm,
            schedule = (Jump, $(Using<$keys>),*),
        )]
        struct Game;

        type Contestant = fn(Columns) -> Case;
        const COMBINATIONS: &[(u8, Contestant, Contestant)] =
            &[$(($keys, plain::<$keys>, |columns| ours(columns, |game, it| game.insert(it, Using::<$keys>)))),*];
    };
}
combinations!(1 2 4 8 16 32 64 3 5 9 17 33 65 6 10 18 34 66 12 20 36 68 24 40 72 48 80 96 127);

fn ours(columns: Columns, attach: fn(&mut Game, Entity) -> ecs_core::Result) -> Case {
    let mut game = Game::with(Wind(WIND));
    game.set_threads(1);
    let all = game.spawn_batch((0..COUNT).map(|id| {
        let state = (Level(level(id)), Luck(0.0), Fuse(fuse(id)), Jump);
        (Position(position(id)), Velocity(velocity(id)), state)
    }));
    for (id, &entity) in all.iter().enumerate() {
        let mut done = game.insert(entity, Leader(all[leader(id)])).and(attach(&mut game, entity));
        if columns.has_extras(id) {
            done = done.and(game.insert(entity, (Boost(2.0), Cargo([0.75; 16]), Home(home(id)))));
        }
        done.expect("it has what they require");
        if !columns.is_alive(id) {
            game.despawn(entity);
        }
    }
    let checksum = |game: &mut Game| {
        total(game.query::<(&Position, &Level)>().map(|(at, level)| digest(&[&at.0, &[level.0]])))
    };
    Case::new(game, |game| game.tick(DT).expect("no chain is endless"), checksum)
}

/// A loop over packed `Vec`s.
fn plain<const K: u8>(columns: Columns) -> Case {
    fn all<T>(columns: Columns, of: impl Fn(usize) -> T) -> Vec<T> {
        (0..COUNT).filter(|&id| columns.is_alive(id)).map(of).collect()
    }

    let has = |id| columns.has_extras(id);
    let (velocities, leaders) = (all(columns, velocity), all(columns, |id| leader(id) as u32));
    let boosts = all(columns, |id| has(id).then_some(Boost(2.0)));
    let cargoes = all(columns, |id| has(id).then(|| Box::new(Cargo([0.75; 16]))));
    let homes: Vec<_> = (0..COUNT).map(|id| has(id).then(|| home(id))).collect();
    let (mut lucks, mut fuses) = (all(columns, |_| 0.0), all(columns, fuse));
    let (mut random, mut alarms, wind) = (Random::new(0), Vec::new(), std::hint::black_box(WIND));
    let run = move |(positions, levels): &mut (Vec<Point>, Vec<f32>)| {
        let count = positions.len();
        let (velocities, leaders, homes) = (&velocities[..count], &leaders[..count], &homes[..]);
        let (boosts, cargoes, levels) = (&boosts[..count], &cargoes[..count], &mut levels[..count]);
        let (lucks, fuses, mut rolls) = (&mut lucks[..count], &mut fuses[..count], random.clone());
        for (row, at) in positions.iter_mut().enumerate() {
            let (boost, cargo) = (boosts[row].as_ref(), cargoes[row].as_deref());
            let home = || *homes.get(leaders[row] as usize)?;
            let stride = stride::<K>(velocities[row], boost, cargo, &wind, home);
            add(at, stride);
            if K & GUARD != 0 {
                levels[row] = confine(levels[row] + stride[1]);
            }
            if K & ROLL != 0 {
                lucks[row] = rolls.fraction();
            }
            if K & REQUEST != 0 && count_down(&mut fuses[row]) {
                alarms.push(row);
            }
        }
        random = rolls;
        alarms.drain(..).for_each(|row| positions[row][2] += 1.0);
    };
    Case::new((all(columns, position), all(columns, level)), run, |(positions, levels)| {
        total(positions.iter().zip(levels).map(|(at, level)| digest(&[at, &[*level]])))
    })
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let caption =
        format!("Least nanoseconds for each of {COUNT} slots: ecs-core, and a plain loop.");
    let mut table = Table::new(caption, &["Keys in use", "Full", "Holed", "Empty"]);
    for &(keys, plain, ours) in COMBINATIONS {
        let names = (0..).zip(KEYS).filter(|(bit, _)| keys >> bit & 1 != 0).map(|(_, name)| name);
        let (mut cells, mut is_near) = (vec![names.collect::<Vec<_>>().join(", ")], true);
        for columns in [Columns::Full, Columns::Holed, Columns::Empty] {
            let mut entries = [(OURS, ours), (HAND, plain)]
                .map(|(name, case)| Entry { name, case: case(columns) });
            let figures = measure(&mut entries, Plan::repeated(COUNT), options.rounds);
            compare_checksums(&cells[0], &mut entries)?;
            let [ours, plain] = [0, 1].map(|side| figures[side].nanoseconds);
            cells.push(format!("{}, {}", number(ours), number(plain)));
            is_near &= ours <= LIMIT * plain;
        }
        table.push(cells, &format!("within {LIMIT}x"), Some(is_near));
    }
    Ok(table)
}
