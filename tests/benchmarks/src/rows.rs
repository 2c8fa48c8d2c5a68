//! The workloads, and the rows of the main table.

use crate::harness::Plan;
use crate::suite::Build;
use crate::target::Rival::{self, FastestPeer, Named};
use crate::target::Target::{self, Faster, Level, Within};
use crate::target::{BEVY, HAND, HECS};

pub const KINDS: usize = 26;
pub const PER_KIND: usize = 20;

/// What is timed. A lone number counts entities. "The four" are position, velocity, rotation and
/// transform.
#[derive(Clone, Copy, Debug)]
pub enum Workload {
    /// `position += velocity * dt` on entities of the four.
    Iter(usize),
    /// A tick of eight small passes.
    Pipeline(usize),
    /// Add to the one number that entities of many kinds share.
    Fragmented,
    /// Make a world and fill it with entities of the four, in one call.
    SpawnBatch(usize),
    /// The same, with a call for each.
    SpawnSingly(usize),
    /// Give every entity one more value, then take it away. Each is an operation.
    AddRemove(usize),
    /// Read positions through shuffled handles.
    RandomGet(usize),
    /// Despawn a random tenth, spawn as many, then iterate. Counted per replaced entity.
    Churn(usize),
    /// Iterate over what is left after a random `percent` were despawned.
    Holes { entities: usize, percent: usize },
    /// Iterate over the random tenth that was set on fire after spawning.
    Status(usize),
    /// Damage random targets, clamp their health, and handle its turning critical.
    Events { entities: usize, hits: usize },
    /// Three types of event in random order. One has an interceptor and two handlers, of which one rolls.
    MixedEvents { entities: usize, hits: usize },
    /// Copy a world of the four into new memory.
    Snapshot(usize),
    /// Copy it over an earlier copy.
    Restore(usize),
    /// A tick of the game in [`crate::arena`].
    Arena(usize),
    /// One piece of work, of some microseconds, that only ecs-core does. The row says what.
    Frame,
    /// So many operations of something that only ecs-core does. The row says what.
    Alone(usize),
}

impl Workload {
    pub fn plan(self) -> Plan {
        match self {
            Self::Iter(n) | Self::Pipeline(n) | Self::RandomGet(n) => Plan::repeated(n),
            Self::Alone(operations) => Plan::repeated(operations),
            Self::Frame => Plan { operations: 1, runs: 10 },
            Self::Fragmented => Plan::repeated(KINDS * PER_KIND),
            Self::AddRemove(n) => Plan::repeated(2 * n),
            Self::Holes { entities, percent } => Plan::repeated(entities * (100 - percent) / 100),
            Self::Status(n) => Plan::repeated(n / 10),
            Self::Events { hits, .. } | Self::MixedEvents { hits, .. } => Plan::repeated(hits),
            Self::Churn(n) => Plan::single(n / 10),
            Self::SpawnBatch(n) | Self::SpawnSingly(n) => Plan::single(n),
            Self::Snapshot(n) | Self::Restore(n) | Self::Arena(n) => Plan::single(n),
        }
    }
}

pub struct Row {
    pub name: String,
    pub workload: Workload,
    pub target: Option<Target>,
    /// Another way for ecs-core to do the workload than its usual one.
    pub ours: Option<Build>,
}

pub fn standard() -> Vec<Row> {
    use Workload::*;
    const OBSERVERS: Rival = Rival::Way(BEVY, "observers");
    let events = Events { entities: 100_000, hits: 10_000 };
    [
        ("iter 10k", Iter(10_000), Faster(3.0, FastestPeer)),
        ("iter 1M", Iter(1_000_000), Faster(1.5, FastestPeer)),
        ("pipeline 10k", Pipeline(10_000), Faster(2.4, FastestPeer)),
        ("pipeline 1M", Pipeline(1_000_000), Faster(1.6, FastestPeer)),
        ("fragmented", Fragmented, Within(1.3, Named(HECS))),
        ("spawn batch", SpawnBatch(10_000), Level(FastestPeer)),
        ("spawn singly", SpawnSingly(10_000), Faster(1.1, FastestPeer)),
        ("add, remove", AddRemove(10_000), Faster(2.0, FastestPeer)),
        ("random get", RandomGet(100_000), Level(FastestPeer)),
        ("churn", Churn(100_000), Faster(1.15, FastestPeer)),
        ("iter 10k, 2% holes", Holes { entities: 10_000, percent: 2 }, Faster(2.5, FastestPeer)),
        ("iter 10k, 10% holes", Holes { entities: 10_000, percent: 10 }, Faster(1.5, FastestPeer)),
        ("holes", Holes { entities: 200_000, percent: 50 }, Level(Named(HAND))),
        ("status", Status(100_000), Within(2.0, FastestPeer)),
        ("events", events, Faster(1.2, FastestPeer)),
        ("events, against observers", events, Faster(4.0, OBSERVERS)),
        ("mixed events", MixedEvents { entities: 100_000, hits: 10_000 }, Faster(3.0, OBSERVERS)),
        ("snapshot", Snapshot(100_000), Faster(1.3, FastestPeer)),
        ("snapshot, reusing memory", Restore(100_000), Within(1.25, Named(HAND))),
    ]
    .map(|(name, workload, target)| Row {
        name: name.into(),
        workload,
        target: Some(target),
        ours: None,
    })
    .into()
}
