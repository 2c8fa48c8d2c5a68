//! Spawning from a definition, against spawning the same prefab.

use ecs_core::definitions::Source;
use ecs_core::prelude::*;
use serde::{Deserialize, Serialize};
use std::hint::black_box;

use crate::Result;
use crate::data::{self, digest};
use crate::harness::{Case, Entry, Plan, compare_checksums, measure};
use crate::options::Options;
use crate::report::{Table, number};
use crate::suite::Suite;
use crate::target::OURS;

const LIMIT: f64 = 2.0;
const COUNT: usize = 10_000;

const FILE: &str = "
[rock]
Position = [0, 0, 0]
Velocity = [1, 2, 3]
Rotation = [0, 0, 1]
Mass = 5
";

macro_rules! attributes {
    ($($name:ident($inner:ty))*) => {$(
        #[attribute]
        #[derive(Clone, Serialize, Deserialize)]
        struct $name($inner);
    )*};
}
attributes! { Position([f32; 3]) Velocity([f32; 3]) Rotation([f32; 3]) Mass(f32) }

#[prefab]
struct Rock {
    position: Position,
    velocity: Velocity,
    rotation: Rotation,
    mass: Mass,
}

impl Rock {
    fn at(position: [f32; 3]) -> Self {
        Self {
            position: Position(position),
            velocity: Velocity([1.0, 2.0, 3.0]),
            rotation: Rotation([0.0, 0.0, 1.0]),
            mass: Mass(5.0),
        }
    }
}

#[event(game)]
#[derive(Clone)]
enum Rockfall {
    Prefabs,
    Definitions(Definition),
}

#[system(on = Rockfall, spawns = (Rock, Definition), inserts = Position)]
#[derive(Clone)]
struct Quarry;

impl On<Rockfall> for Quarry {
    fn on(&mut self, rockfall: &Rockfall, _: Me<Self>, cx: &mut Cx<Self>) {
        for at in (0..COUNT).map(data::position) {
            match rockfall {
                Rockfall::Prefabs => drop(cx.spawn(Rock::at(at))),
                Rockfall::Definitions(rock) => drop(cx.spawn_definition(rock, Position(at))),
            }
        }
    }
}

#[world(
    attributes = (Position, Velocity, Rotation, Mass),
    events = Rockfall,
    schedule = Quarry,
    definitions,
)]
#[derive(Clone)]
pub struct Game;

/// An empty world with `count` definitions like the rock, and their names.
pub fn with_many(count: usize) -> (Game, Vec<String>) {
    let names: Vec<_> = (0..count).map(|number| format!("rock{number}")).collect();
    let file: String = names.iter().map(|name| FILE.replace("rock", name)).collect();
    let mut game = one_thread!(Game);
    game.load_definitions(Source::text("rocks.toml", file)).expect("the file is sound");
    (game, names)
}

/// Times `fill` on a copy of an empty world that has the definition.
fn entry(fill: impl Fn(&mut Game, Definition) + 'static) -> Entry {
    let mut empty = one_thread!(Game);
    empty.load_definitions(Source::text("rock.toml", FILE)).expect("the file is sound");
    let make = move || {
        let mut game = empty.clone();
        fill(&mut game, black_box(Definition::named("rock")));
        game
    };
    let checksum = |game: &mut Game| {
        let rocks = game.query::<(&Position, &Velocity, &Rotation, &Mass)>();
        rocks.map(|(p, v, r, m)| digest(&[&p.0, &v.0, &r.0, &[m.0]])).fold(0, u64::wrapping_add)
    };
    Entry { name: OURS, case: Case::fresh(make, checksum) }
}

/// Times one call of `spawn` for each entity.
fn each(spawn: impl Fn(&mut Game, Definition, usize) -> Option<Entity> + 'static) -> Entry {
    entry(move |game, rock| {
        (0..COUNT).for_each(|id| assert!(spawn(game, rock, id).is_some()));
    })
}

fn rockfall(event: fn(Definition) -> Rockfall) -> Entry {
    entry(move |game, rock| {
        game.post(event(rock));
        game.flush().expect("spawns set nothing off");
    })
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let mut table = Table::new(
        format!(
            "Nanoseconds per entity, to fill a new world with {COUNT} entities of four small \
             Attributes, one call each."
        ),
        &["Spawned", "Prefab", "Definition", "Ratio"],
    );
    let placed = || each(|game, _, id| Some(game.spawn(Rock::at(data::position(id)))));
    let rows = [
        (
            "by the host",
            each(|game, _, _| Some(game.spawn(Rock::at([0.0; 3])))),
            each(|game, rock, _| game.spawn_definition(rock, ()).ok()),
        ),
        (
            "by the host, with a position",
            placed(),
            each(|game, rock, id| game.spawn_definition(rock, Position(data::position(id))).ok()),
        ),
        (
            "the same, by name",
            placed(),
            each(|game, rock, id| {
                game.spawn_definition(black_box(rock.name()), Position(data::position(id))).ok()
            }),
        ),
        (
            "by a System, with a position",
            rockfall(|_| Rockfall::Prefabs),
            rockfall(Rockfall::Definitions),
        ),
    ];
    for (name, prefab, definition) in rows {
        let mut entries = [prefab, definition];
        let figures = measure(&mut entries, Plan::single(COUNT), options.rounds);
        compare_checksums("definitions", &mut entries)?;
        let (prefab, definition) = (figures[0].nanoseconds, figures[1].nanoseconds);
        let ratio = definition / prefab;
        let cells = [name.into(), number(prefab), number(definition), number(ratio)];
        table.push(cells, &format!("within {LIMIT}x"), Some(ratio <= LIMIT));
    }
    Ok(table)
}
