//! `find`, against a map that is kept by hand.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};

use ecs_core::prelude::*;
use ecs_core::search::*;
use rustc_hash::FxBuildHasher;

use super::race;
use crate::Result;
use crate::data::{sample, total};
use crate::harness::Case;
use crate::options::Options;
use crate::report::Table;
use crate::suite::Suite;
use crate::target::OURS;
use crate::target::Rival::Named;
use crate::target::Target::Within;

const COUNT: usize = 100_000;
const STANDARD: &str = "HashMap";
const FAST: &str = "FxHashMap";

#[attribute(indexed)]
#[derive(Clone, PartialEq, Eq, Hash)]
struct Number(u64);

#[attribute(indexed)]
#[derive(Clone, PartialEq, Eq, Hash)]
struct Name(String);

#[world(attributes = (Number, Name))]
struct Game;

/// A map from each value to the entities that have it.
fn by_hand<T: Eq + Hash + Clone + 'static, S: BuildHasher + Default + 'static>(
    holders: &[(Entity, T)],
    asked: Vec<T>,
) -> Case {
    let mut map = HashMap::<T, Vec<Entity>, S>::default();
    holders.iter().for_each(|(entity, value)| map.entry(value.clone()).or_default().push(*entity));
    let run = move |sum: &mut u64| {
        *sum = total(asked.iter().flat_map(|it| &map[it]).map(|it| it.to_bits()))
    };
    Case::new(0, run, |sum| *sum)
}

fn cases<T>(value: fn(usize) -> T) -> [(&'static str, Case); 3]
where
    T: Indexed + Eq + Hash + Clone + Listed<Game> + ecs_core::Spawn<Game>,
{
    let mut game = Game::new();
    let holders: Vec<_> = (0..COUNT).map(|id| (game.spawn(value(id)), value(id))).collect();
    let asked = || sample(COUNT, COUNT, 1).into_iter().map(value).collect::<Vec<_>>();
    let wanted = asked();
    let run = move |sum: &mut u64| {
        *sum = total(wanted.iter().map(|it| total(game.find(it).map(Entity::to_bits))))
    };
    [
        (STANDARD, by_hand::<T, RandomState>(&holders, asked())),
        (FAST, by_hand::<T, FxBuildHasher>(&holders, asked())),
        (OURS, Case::new(0, run, |sum| *sum)),
    ]
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let caption = format!("Least nanoseconds per look-up among {COUNT} entities.");
    let mut table = Table::comparing(caption, &[STANDARD, FAST, OURS]);
    for (row, cases) in [
        ("a number", cases(|id| Number(id as u64))),
        ("a name", cases(|id| Name(format!("settler {id}")))),
        ("a number that ten share", cases(|id| Number(id as u64 % (COUNT as u64 / 10)))),
    ] {
        table.push_figures(
            row,
            &race(row, cases, COUNT, options)?,
            Some(Within(2.0, Named(STANDARD))),
        );
    }
    Ok(table)
}
