//! The index of a `spatial` Attribute: a few trees, each for eight times the points of the one before.
//!
//! A point that moves a little stays in its leaf. One that is new, or has jumped, goes to a loose leaf.
//! When that is full, it is merged into the smallest tree with room, so a few changes never cost a
//! whole rebuild.

use super::tree::{Item, LEAF, Leaf, Probe, Tree, rank};
use super::{Point, Scope, is_finite};
use crate::base::entity::Entity;
use crate::logic::searchable::{PagePoints, Points};
use crate::storage::column::Column;
use crate::storage::column::tracking::{Index, Searched, Touched};
use crate::storage::lanes::Lanes;
use crate::storage::mask::{PAGE, slot_at};
use crate::storage::value::{Stored, ValueType};
use smallvec::SmallVec;

/// Where the point of a slot is.
#[derive(Clone, Copy)]
struct Home {
    /// The number of its tree, or [`LOOSE`].
    tree: u32,
    place: u32,
}

const LOOSE: u32 = u32::MAX;

impl Stored for Home {
    const BOXED: bool = false;
}

struct Forest {
    trees: Vec<Tree>,
    loose: Leaf,
    /// How many of its places have been used.
    loose_used: usize,
    homes: Column<Home>,
    /// While it catches up, the points that have no home.
    homeless: Vec<Item>,
    page: Box<PagePoints>,
}

impl Default for Forest {
    fn default() -> Self {
        Self {
            trees: Vec::new(),
            loose: Leaf::EMPTY,
            loose_used: 0,
            homes: Column::new(const { &ValueType::of::<Home>() }),
            homeless: Vec::new(),
            page: Box::new([[0.0; PAGE]; 3]),
        }
    }
}

impl Index for Forest {
    const SORT: usize = 1;
}

/// How many points the tree `number` takes.
fn room(number: usize) -> u64 {
    (LEAF as u64) << (3 * number + 3)
}

impl Forest {
    #[inline]
    fn of<'a>(scope: &Scope<'a>, points: Points) -> &'a Self {
        let values = scope.values;
        values.index(|forest: &mut Self, touched| forest.catch_up(values, points, touched))
    }

    #[inline(never)]
    fn catch_up(&mut self, values: Searched<'_>, Points(points): Points, touched: &Touched) {
        let count: usize = touched.pages().map(|(_, places)| places.count()).sum();
        let is_bulk = count > values.presence().len() / 8;
        for (page, places) in touched.pages() {
            let present = places.and(values.presence().mask(page));
            points(values, page, present, &mut self.page);
            for place in places.places() {
                let point = std::array::from_fn(|axis| self.page[axis][place % PAGE]);
                let point = Some(point).filter(|&point| present.has(place) && is_finite(point));
                self.update(slot_at(page, place), point, !is_bulk);
            }
        }
        let mut worn_out = None;
        for (number, tree) in self.trees.iter_mut().enumerate() {
            worn_out = if tree.is_worn_out(is_bulk) { Some(number) } else { worn_out };
        }
        if worn_out.is_some() || self.loose_used + self.homeless.len() > LEAF {
            return self.merge(worn_out.unwrap_or(0));
        }
        for Item { point, slot } in self.homeless.drain(..) {
            self.loose.set(self.loose_used, point);
            self.loose.slots[self.loose_used] = slot;
            self.homes.insert(slot, Home { tree: LOOSE, place: self.loose_used as u32 }, || ());
            self.loose_used += 1;
        }
    }

    #[inline(always)]
    fn update(&mut self, slot: u32, point: Option<Point>, grow: bool) {
        if let Some(&Home { tree, place }) = self.homes.get(slot) {
            let place = place as usize;
            match (self.trees.get_mut(tree as usize), point) {
                (None, Some(point)) => return self.loose.set(place, point),
                (None, None) => self.loose.set(place, [f32::NAN; 3]),
                (Some(tree), _) => match point.is_some_and(|it| tree.shift(place, it, grow)) {
                    true => return,
                    false => tree.remove(place),
                },
            }
            self.homes.remove(slot);
        }
        self.homeless.extend(point.map(|point| Item { point, slot }));
    }

    /// Builds one tree of the homeless, the loose leaf, the trees up to `last`, and as many more as it
    /// takes to find one with room.
    fn merge(&mut self, last: usize) {
        self.homeless.extend(self.loose.items());
        (self.loose, self.loose_used) = (Leaf::EMPTY, 0);
        let mut number = 0;
        while number <= last || self.homeless.len() as u64 > room(number - 1) {
            self.trees.resize_with(self.trees.len().max(number + 1), Tree::default);
            self.homeless.extend(self.trees[number].items());
            self.trees[number].clear();
            number += 1;
        }
        let number = (0..number).find(|&it| self.homeless.len() as u64 <= room(it)).unwrap_or(0);
        self.trees[number].build(&mut self.homeless);
        for (place, item) in (0..).zip(self.homeless.drain(..)) {
            self.homes.insert(item.slot, Home { tree: number as u32, place }, || ());
        }
    }

    #[inline(always)]
    fn rank(&self, point: Point, mut bound: u64, mut found: impl FnMut(u64, &mut u64)) {
        let probe = &Probe::new(point);
        self.trees.iter().rev().for_each(|tree| tree.rank(probe, &mut bound, &mut found));
        if self.loose_used != 0 {
            self.loose.rank(probe, &mut bound, &mut found);
        }
    }
}

pub(crate) type Slots = SmallVec<[u32; 32]>;

/// Adds to `slots`, which is empty, those that are near `point`, in order.
pub(crate) fn within(
    scope: &Scope<'_>,
    points: Points,
    point: Point,
    radius: f32,
    slots: &mut Slots,
) {
    if !is_finite(point) {
        return;
    }
    let (forest, probe) = (Forest::of(scope, points), &Probe::new(point));
    let (limit, mut few, mut count) = (Lanes::splat(radius * radius), [0; 2 * LEAF], 0);
    // Branches on what is near would be guessed wrong half the time.
    let mut found = |leaf: &[u32; LEAF], near: u32| {
        if count > LEAF {
            slots.extend_from_slice(&few[..std::mem::take(&mut count)]);
        }
        let mut end = count;
        for (at, &slot) in leaf.iter().enumerate() {
            few[end % (2 * LEAF)] = slot;
            end += (near >> at & 1) as usize;
        }
        count = end;
    };
    forest.trees.iter().for_each(|tree| tree.within(probe, limit, &mut found));
    if forest.loose_used != 0 {
        forest.loose.within(probe, limit, &mut found);
    }
    if slots.is_empty() && scope.entities.off.is_empty() {
        return sort_few(&few[..count], scope.own, slots);
    }
    slots.extend_from_slice(&few[..count]);
    slots.retain(|slot| scope.admits(*slot));
    slots.sort_unstable();
}

/// Makes `sorted` have `few` in order, without that of `own`. Each goes to the place that a count of the
/// lower ones gives, which takes no branch.
#[inline]
fn sort_few(few: &[u32], own: Option<Entity>, sorted: &mut Slots) {
    // Signed numbers compare faster. No entity has the last slot.
    let (own, key) =
        (own.map_or(u32::MAX, Entity::slot), |slot: u32| (slot ^ 1 << 31).cast_signed());
    let (mut keys, mut len) = ([i32::MAX; 2 * LEAF], 0);
    for &slot in few {
        keys[len % (2 * LEAF)] = key(slot);
        len += usize::from(slot != own);
    }
    if let Some(after) = keys.get_mut(len) {
        *after = i32::MAX;
    }
    let mut places = [0_u32; 2 * LEAF];
    for (places, ours) in places
        .as_chunks_mut::<LEAF>()
        .0
        .iter_mut()
        .zip(keys.as_chunks::<LEAF>().0)
        .take(len.div_ceil(LEAF))
    {
        for other in &keys[..len] {
            (0..LEAF).for_each(|at| places[at] += u32::from(*other < ours[at]));
        }
    }
    let mut all = [0; 2 * LEAF];
    (0..len)
        .for_each(|at| all[places[at] as usize % (2 * LEAF)] = keys[at].cast_unsigned() ^ 1 << 31);
    *sorted = Slots::from_buf_and_len(all, len);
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
    #[inline]
    pub(crate) fn new(scope: Scope<'a>, points: Points, point: Point, radius: f32) -> Self {
        let left =
            (is_finite(point) && !radius.is_nan()).then(|| (0, rank(radius * radius, u32::MAX)));
        Self { scope, points, point, left, batch: 1, ready: SmallVec::new() }
    }

    fn find_first(&mut self) -> Option<u32> {
        let ((_, highest), scope, mut best) = (self.left.take()?, &self.scope, None);
        Forest::of(scope, self.points).rank(self.point, highest, |rank, bound| {
            if scope.admits(rank as u32) {
                (best, *bound) = (Some(rank), rank);
            }
        });
        (self.left, self.batch) = (Some((best? + 1, highest)), 8);
        best.map(|rank| rank as u32)
    }

    fn find_more(&mut self) {
        let Some((lowest, highest)) = self.left.take() else { return };
        let Self { scope, points, point, batch, ref mut ready, .. } = *self;
        let keep_best = |ready: &mut SmallVec<[u64; 16]>| {
            ready.sort_unstable();
            ready.truncate(batch);
        };
        Forest::of(&scope, points).rank(point, highest, |rank, bound| {
            if rank >= lowest && scope.admits(rank as u32) {
                ready.push(rank);
                if ready.len() == 2 * batch {
                    keep_best(ready);
                    *bound = ready[batch - 1];
                }
            }
        });
        keep_best(ready);
        ready.reverse();
        self.left = (ready.len() == batch).then(|| (ready[0] + 1, highest));
        self.batch = batch.saturating_mul(4);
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
