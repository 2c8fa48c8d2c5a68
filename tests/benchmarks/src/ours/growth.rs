//! What ten times the work costs.

use crate::Result;
use crate::harness::{Entry, measure};
use crate::options::Options;
use crate::report::{Table, number};
use crate::rows::Workload;
use crate::suite::Suite;
use crate::target::OURS;

const LIMIT: f64 = 12.0;

/// A workload by size, and the smaller size. Both sizes are meant for the second-level cache.
type Series = (&'static str, fn(usize) -> Workload, usize);

const SERIES: [Series; 6] = [
    ("iter", Workload::Iter, 1_500),
    ("pipeline", Workload::Pipeline, 600),
    ("spawn singly", Workload::SpawnSingly, 400),
    ("add, remove", Workload::AddRemove, 2_000),
    ("churn", Workload::Churn, 400),
    ("events", |hits| Workload::Events { entities: 5_000, hits }, 1_000),
];

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let mut table = Table::new(
        "Microseconds for a run, on one thread.",
        &["Workload", "Size", "At that size", "At ten times the size", "Ratio"],
    );
    for (name, workload, size) in SERIES {
        let mut sides = [size, 10 * size].map(workload).map(|workload| {
            ([Entry { name: OURS, case: super::case(workload) }], workload.plan(), f64::INFINITY)
        });
        for _ in 0..options.rounds {
            for (entry, plan, best) in &mut sides {
                *best = best
                    .min(measure(entry, *plan, 1)[0].nanoseconds * plan.operations as f64 / 1e3);
            }
        }
        let [small, large] = sides.map(|(.., best)| best);
        let cells =
            [name.into(), size.to_string(), number(small), number(large), number(large / small)];
        table.push(cells, &format!("at most {LIMIT}x"), Some(large / small <= LIMIT));
    }
    Ok(table)
}
