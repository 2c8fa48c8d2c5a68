//! ecs-core's topics against their own rivals. A build without the peers leaves them out, since it may
//! be linked to a release that lacks them.

mod by_place;
mod by_value;
mod inspector;
mod mirror;
mod relations;
mod timeline;

use crate::Result;
use crate::harness::{Case, Entry, Figure, Plan, compare_checksums, measure};
use crate::options::Options;
use crate::suite::{Section, Suite};

pub fn register(suite: &mut Suite) {
    let section = |name, run| Section { name, runs_compiler: false, run };
    suite.sections.extend([
        section("relations", relations::run),
        section("look-ups by place", by_place::run),
        section("look-ups by value", by_value::run),
        section("mirror", mirror::run),
        section("timeline", timeline::run),
        section("inspector", inspector::run),
    ]);
}

/// Times the contestants of one row, and fails unless they agree.
fn race(
    row: &str,
    cases: impl IntoIterator<Item = (&'static str, Case)>,
    operations: usize,
    options: &Options,
) -> Result<Vec<Figure>> {
    let mut entries: Vec<_> = cases.into_iter().map(|(name, case)| Entry { name, case }).collect();
    let figures = measure(&mut entries, Plan::single(operations), options.rounds);
    compare_checksums(row, &mut entries)?;
    Ok(figures)
}

/// As `race`, for work that is done only now and then. Each sample is the mean of a stretch of runs, so
/// the fastest cannot leave that out.
fn race_in_stretches(
    row: &str,
    cases: impl IntoIterator<Item = (&'static str, Case)>,
    operations: usize,
    options: &Options,
) -> Result<Vec<Figure>> {
    const RUNS: usize = 12;
    let mut entries: Vec<_> = cases.into_iter().map(|(name, case)| Entry { name, case }).collect();
    let mut best = vec![f64::INFINITY; entries.len()];
    for _ in 0..options.rounds.div_ceil(10) {
        for (entry, best) in entries.iter_mut().zip(&mut best) {
            *best = best.min(entry.case.time(RUNS) / (RUNS * operations) as f64);
        }
    }
    compare_checksums(row, &mut entries)?;
    Ok(entries.iter().zip(best).map(|(entry, best)| entry.figure(best)).collect())
}
