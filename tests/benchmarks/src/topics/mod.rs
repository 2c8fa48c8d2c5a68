//! ecs-core's topics against their own rivals. A build without the peers leaves them out, since it may
//! be linked to a release that lacks them.

mod relations;

use crate::Result;
use crate::harness::{Case, Entry, Figure, Plan, compare_checksums, measure};
use crate::options::Options;
use crate::suite::{Section, Suite};

pub fn register(suite: &mut Suite) {
    let section = |name, run| Section { name, runs_compiler: false, run };
    suite.sections.extend([section("relations", relations::run)]);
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
