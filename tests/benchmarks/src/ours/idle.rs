//! What a tick costs when there is nothing to do, and what it allocates when there is.

use ecs_core::prelude::*;

use super::events::{Critical, Damage, Health, Scares, TakeDamage, TakeFright, victim};
use super::motion::{Movement, Position, Rotation, Transform, Velocity};
use super::variants::plain::four;
use super::variants::{checksum_four, wide};
use crate::harness::{Case, Entry, Plan, compare_checksums, measure};
use crate::options::Options;
use crate::report::{Table, number};
use crate::rows::Workload;
use crate::store::Store;
use crate::suite::Suite;
use crate::target::OURS;
use crate::{Result, allocator};

const MOVERS: usize = 1_000;
const LISTENERS: usize = 1_000_000;
/// Two timings of the same work can differ by this much.
const NOISE: f64 = 1.05;
const SETTLING_TICKS: usize = 1_000;
const COUNTED_TICKS: usize = 100;

#[world(
    attributes = (Position, Velocity, Rotation, Transform, Health, Scares),
    events = (Damage, Critical),
    schedule = (TakeDamage, TakeFright, Movement),
)]
struct Game;

fn entry(listeners: usize) -> Entry {
    let mut game = one_thread!(Game);
    let _ = game.spawn_batch((0..listeners).map(|_| victim()));
    let _ = game.spawn_batch((0..MOVERS).map(|id| (four(id), Movement)));
    Entry {
        name: OURS,
        case: Case::new(
            game,
            |game| {
                tick!(game);
            },
            |game| checksum_four!(game),
        ),
    }
}

/// A tick of a large world that has no entities.
pub fn empty_tick() -> Case {
    Case::new(wide::Game::empty(), wide::Game::advance, wide::Game::checksum)
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let mut table = Table::new(
        format!(
            "On one thread. Allocations are counted over {COUNTED_TICKS} ticks, after {SETTLING_TICKS}."
        ),
        &["Measurement", "Figure"],
    );
    let mut entries = [entry(0), entry(LISTENERS)];
    let figures = measure(&mut entries, Plan { operations: 1, runs: 100 }, options.rounds);
    compare_checksums("idle", &mut entries)?;
    let (alone, crowded) = (figures[0].nanoseconds, figures[1].nanoseconds);
    table.push([format!("ns for a tick of {MOVERS} moving entities"), number(alone)], "", None);
    table.push(
        [format!("the same, beside {LISTENERS} that only handle events"), number(crowded)],
        &format!("within {NOISE}x"),
        Some(crowded / alone <= NOISE),
    );

    for (name, workload) in [
        ("pipeline", Workload::Pipeline(10_000)),
        ("events", Workload::Events { entities: 100_000, hits: 10_000 }),
        ("whole game", Workload::Arena(100_000)),
    ] {
        let mut case = super::case(workload);
        case.time(SETTLING_TICKS);
        let (_, usage) = allocator::count(|| case.time(COUNTED_TICKS));
        let cells = [format!("allocations, {name}"), usage.allocations.to_string()];
        table.push(cells, "none", Some(usage.allocations == 0));
    }
    Ok(table)
}
