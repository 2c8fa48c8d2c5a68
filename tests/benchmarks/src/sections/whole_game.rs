//! The mean and the worst tick of the game in [`crate::arena`].

use crate::Result;
use crate::harness::{Figure, compare_checksums};
use crate::options::Options;
use crate::ours::arena::SHARED_GRID;
use crate::report::{self, Table};
use crate::rows::Workload;
use crate::suite::Suite;
use crate::target::Rival::Named;
use crate::target::Target::Faster;
use crate::target::{BEVY, HECS, OURS};

pub const NAME: &str = "whole game";
/// What `--raw` calls the mean and the worst tick.
pub const RAW_ROWS: [&str; 2] = ["whole game, mean tick", "whole game, worst tick"];

const POPULATION: usize = 100_000;
const TICKS: usize = 240;

/// The figures of the mean and of the worst tick.
///
/// Every round replays the same game, so a tick's least time over the rounds is its own cost,
/// without the machine's interruptions.
fn measure(suite: &Suite, options: &Options) -> Result<[Vec<Figure>; 2]> {
    let mut entries = Vec::new();
    let mut times = Vec::new();
    for _ in 0..options.rounds {
        entries.clear();
        entries.extend(suite.entries(Workload::Arena(POPULATION), None));
        times.resize(entries.len(), [f64::INFINITY; TICKS]);
        for (entry, ticks) in entries.iter_mut().zip(&mut times) {
            ticks.iter_mut().for_each(|tick| *tick = tick.min(entry.case.time(1)));
        }
        compare_checksums(NAME, &mut entries)?;
    }

    let figures = |summary: fn(&[f64]) -> f64| -> Vec<_> {
        let per_entity = times.iter().map(|ticks| summary(ticks) / POPULATION as f64);
        entries.iter().zip(per_entity).map(|(entry, time)| entry.figure(time)).collect()
    };
    let mean = figures(|ticks| ticks.iter().sum::<f64>() / TICKS as f64);
    let worst = figures(|ticks| ticks.iter().copied().fold(0.0, f64::max));
    Ok([mean, worst])
}

pub fn print_raw(suite: &Suite, options: &Options) -> Result {
    for (row, figures) in RAW_ROWS.iter().zip(measure(suite, options)?) {
        report::print_raw(row, &figures);
    }
    Ok(())
}

pub fn run(suite: &Suite, options: &Options) -> Result<Table> {
    let [mean, worst] = measure(suite, options)?;
    let mut table = Table::comparing(
        format!(
            "Nanoseconds per entity, for the first {TICKS} ticks of {POPULATION} on one thread."
        ),
        &[BEVY, HECS, OURS],
    );
    let (shared, own): (Vec<_>, Vec<_>) =
        mean.iter().cloned().partition(|it| it.way == SHARED_GRID);
    let peers = own.iter().filter(|it| it.name != OURS).cloned();
    table.push_figures("mean tick", &own, Some(Faster(1.6, Named(BEVY))));
    table.push_figures("mean tick, equal grids", &Vec::from_iter(peers.chain(shared)), None);
    table.push_figures("worst tick", &worst, None);
    Ok(table)
}
