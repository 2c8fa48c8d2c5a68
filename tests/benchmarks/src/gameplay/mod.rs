//! Behaviors as games write them, against plain loops and two peers.

pub mod combinations;
mod ours;
mod parts;
#[cfg(feature = "peers")]
mod peers;
mod plain;
mod rules;

use crate::Result;
use crate::harness::{Case, Entry, Plan, compare_checksums, measure};
use crate::options::Options;
use crate::report::Table;
use crate::suite::Suite;
use crate::target::Rival::Named;
use crate::target::Target::{Level, Within};
use crate::target::{BEVY, HAND, HECS, OURS};
use rules::{COUNT, Habit};

type Contestant = (&'static str, fn(Habit) -> Case);

const CONTESTANTS: &[Contestant] = &[
    (HAND, plain::case),
    #[cfg(feature = "peers")]
    (BEVY, peers::bevy),
    #[cfg(feature = "peers")]
    (HECS, peers::hecs),
    (OURS, ours::case),
];

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let caption = format!("Least nanoseconds per entity, of {COUNT}.");
    let mut table = Table::comparing(caption, &[HAND, BEVY, HECS, OURS]);
    let within = |factor| Some(Within(factor, Named(HAND)));
    for (row, habit, target) in [
        ("reads an `Option` that a tenth have", Habit::Boost(10), None),
        ("reads an `Option` that none has", Habit::Boost(0), Some(Level(Named(HAND)))),
        ("reads a resource", Habit::Wind, Some(Level(Named(HAND)))),
        ("rolls", Habit::Roll, within(2.5)),
        ("peeks at another entity", Habit::PeekOther, within(2.0)),
        ("peeks at the type that it writes", Habit::PeekOwn, within(2.0)),
        ("branches", Habit::Branch, within(1.5)),
        ("posts rarely", Habit::PostRarely, within(1.5)),
        ("writes through a guard", Habit::Guard, within(1.5)),
    ] {
        let enter = |&(name, case): &Contestant| Entry { name, case: case(habit) };
        let mut entries: Vec<_> = CONTESTANTS.iter().map(enter).collect();
        let figures = measure(&mut entries, Plan::repeated(COUNT), options.rounds);
        compare_checksums(row, &mut entries)?;
        table.push_figures(row, &figures, target);
    }
    Ok(table)
}
