//! The slots that are near a point: all at once, or by distance.

use super::forest::Forest;
use super::probe::{Choose, Collect, Probe, rank};
use super::{Point, Scope, is_finite};
use crate::base::entity::Entity;
use crate::logic::searchable::Points;
use crate::storage::lanes::{self, Job, LANES, Lanes};
use smallvec::SmallVec;

/// How many slots are found without an allocation.
const FEW: usize = 32;

pub(crate) type Slots = SmallVec<[u32; FEW]>;

/// One look-up.
#[derive(Clone, Copy)]
struct Question<'a> {
    scope: &'a Scope<'a>,
    forest: &'a Forest,
    point: Point,
}

impl Question<'_> {
    #[inline(always)]
    fn probe<L: Lanes>(&self, lanes: L) -> Probe<L> {
        let own = self.scope.own.map_or(u32::MAX, Entity::slot);
        self.forest.prefetch_after(own);
        Probe::new(lanes, self.point, self.forest.is_flat, own)
    }
}

/// Adds to `slots`, which is empty, those that are near `point`, in order.
#[inline]
pub(crate) fn within(
    scope: &Scope<'_>,
    points: Points,
    point: Point,
    radius: f32,
    slots: &mut Slots,
) {
    if is_finite(point) {
        let question = Question { scope, forest: Forest::of(scope, points), point };
        all_within(&question, radius * radius, slots);
    }
}

fn all_within(question: &Question<'_>, limit: f32, slots: &mut Slots) {
    lanes::run(question.scope.entities.isa, AllWithin { question, limit, slots });
}

struct AllWithin<'a> {
    question: &'a Question<'a>,
    limit: f32,
    slots: &'a mut Slots,
}

/// The last that were found, and the earlier ones.
struct Collected<'a> {
    few: [u32; FEW + LANES],
    count: usize,
    earlier: &'a mut Slots,
}

impl Collect for Collected<'_> {
    #[inline(always)]
    fn add(&mut self, slots: [u32; LANES], count: usize) {
        if self.count + count > FEW {
            self.earlier.extend_from_slice(&self.few[..std::mem::take(&mut self.count)]);
        }
        self.few[self.count..][..LANES].copy_from_slice(&slots);
        self.count += count;
    }
}

impl Job for AllWithin<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { question: question @ &Question { scope, forest, .. }, limit, slots } = self;
        let probe = question.probe(lanes);
        let mut found = Collected { few: [0; FEW + LANES], count: 0, earlier: slots };
        for tree in &forest.trees {
            if tree.len != 0 {
                probe.collect(tree, limit, &mut found);
            }
        }
        if forest.loose_used != 0 {
            probe.collect_leaf(&forest.loose, limit, &mut found);
        }
        let Collected { few, count, earlier: slots } = found;
        if slots.is_empty() && scope.entities.off.is_empty() {
            *slots = Slots::from_buf_and_len(sort_few(&few, count), count);
        } else {
            sort_many(scope, &few[..count], slots);
        }
    }
}

/// The first `count` of `few`, in order. Each goes to the place that a count of the lower ones gives,
/// since branches on their order would be guessed wrong half the time.
#[inline(always)]
fn sort_few(few: &[u32; FEW + LANES], count: usize) -> [u32; FEW] {
    const BATCH: usize = 2 * LANES;
    let mut sorted = [0; FEW];
    for (first, batch) in (0..count).step_by(BATCH).zip(few.as_chunks::<BATCH>().0) {
        let mut places = [0_u32; BATCH];
        for other in &few[..count] {
            for at in 0..BATCH {
                places[at] += u32::from(*other < batch[at]);
            }
        }
        for at in 0..(count - first).min(BATCH) {
            sorted[places[at] as usize % FEW] = batch[at];
        }
    }
    sorted
}

#[inline(never)]
fn sort_many(scope: &Scope<'_>, last: &[u32], slots: &mut Slots) {
    slots.extend_from_slice(last);
    slots.retain(|slot| scope.admits(*slot));
    slots.sort_unstable();
}

/// Has a `chooser` look at the points up to the rank `bound`.
struct Ranking<'a, C> {
    question: &'a Question<'a>,
    bound: u64,
    chooser: &'a mut C,
}

impl<C: Choose> Job for Ranking<'_, C> {
    #[inline(always)]
    fn run<L: Lanes>(mut self, lanes: L) {
        let (probe, forest) = (self.question.probe(lanes), self.question.forest);
        for tree in forest.trees.iter().rev() {
            probe.offer(tree, &mut self.bound, self.chooser);
        }
        if forest.loose_used != 0 {
            probe.offer_leaf(&forest.loose, &mut self.bound, self.chooser);
        }
    }
}

struct Lowest<'a>(&'a Scope<'a>, Option<u64>);

impl Choose for Lowest<'_> {
    #[inline(always)]
    fn offer(&mut self, rank: u64, bound: &mut u64) {
        if !self.0.entities.off.has(rank as u32) {
            (self.1, *bound) = (Some(rank), rank);
        }
    }
}

/// The `count` lowest ranks from `lowest` on.
struct Batch<'a> {
    scope: &'a Scope<'a>,
    lowest: u64,
    count: usize,
    ranks: &'a mut SmallVec<[u64; 16]>,
}

impl Batch<'_> {
    #[inline(never)]
    fn keep_lowest(&mut self) {
        self.ranks.sort_unstable();
        self.ranks.truncate(self.count);
    }
}

impl Choose for Batch<'_> {
    #[inline(always)]
    fn offer(&mut self, rank: u64, bound: &mut u64) {
        if rank >= self.lowest && !self.scope.entities.off.has(rank as u32) {
            self.ranks.push(rank);
            if self.ranks.len() == 2 * self.count {
                self.keep_lowest();
                *bound = self.ranks[self.count - 1];
            }
        }
    }
}

/// The slots near a point, the nearest first. It finds one, and then ever more at a time.
pub(crate) struct ByDistance<'a> {
    pub(super) scope: Scope<'a>,
    points: Points,
    point: Point,
    /// The lowest rank that has not been found, and the highest that is near. `None` once all have.
    left: Option<(u64, u64)>,
    /// How many to find next time.
    batch: usize,
    /// The ranks that have been found and not given out, the lowest last.
    ready: SmallVec<[u64; 16]>,
}

impl<'a> ByDistance<'a> {
    #[inline(always)]
    pub(crate) fn new(scope: Scope<'a>, points: Points, point: Point, radius: f32) -> Self {
        let left =
            (is_finite(point) && !radius.is_nan()).then(|| (0, rank(radius * radius, u32::MAX)));
        Self { scope, points, point, left, batch: 1, ready: SmallVec::new() }
    }

    fn find_first(&mut self) -> Option<u32> {
        let ((_, bound), scope) = (self.left.take()?, &self.scope);
        let question =
            &Question { scope, forest: Forest::of(scope, self.points), point: self.point };
        let mut lowest = Lowest(scope, None);
        lanes::run(scope.entities.isa, Ranking { question, bound, chooser: &mut lowest });
        (self.left, self.batch) = (Some((lowest.1? + 1, bound)), 8);
        lowest.1.map(|rank| rank as u32)
    }

    fn find_more(&mut self) {
        let (Some((lowest, bound)), scope) = (self.left.take(), &self.scope) else { return };
        let question =
            &Question { scope, forest: Forest::of(scope, self.points), point: self.point };
        let mut batch = Batch { scope, lowest, count: self.batch, ranks: &mut self.ready };
        lanes::run(scope.entities.isa, Ranking { question, bound, chooser: &mut batch });
        batch.keep_lowest();
        self.ready.reverse();
        self.left = (self.ready.len() == self.batch).then(|| (self.ready[0] + 1, bound));
        self.batch = self.batch.saturating_mul(4);
    }
}

impl Iterator for ByDistance<'_> {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if self.batch == 1 {
            return self.find_first();
        } else if self.ready.is_empty() {
            self.find_more();
        }
        self.ready.pop().map(|rank| rank as u32)
    }
}
