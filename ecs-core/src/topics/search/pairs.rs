//! All the pairs that are close, from a grid that is made for the one distance.
//!
//! Each point of the smaller side is filed under the cells that it can reach, which are hashed, so the
//! grid has no bounds. Each point of the other side then looks into just its own cell, and for most of
//! them one bit says that it is empty. The rest walk their lists side by side, a step at a time, so that no
//! branch depends on the length of a list and all wait for memory at once.

use super::{Point, Scope, is_finite, squared};
use crate::base::entity::Entity;
use crate::logic::outbox::Outbox;
use crate::logic::searchable::{PagePoints, Points};
use crate::storage::mask::{Mask, PAGE, slot_at};
use crate::storage::presence::Presence;
use crate::storage::slot_set::leave_out;
use crate::storage::slots::Slots;
use std::array::from_fn;
use std::fmt;
use std::iter::FusedIterator;

const END: u32 = u32::MAX;
/// The filter has `2^FINER` bits for each list.
const FINER: u32 = 4;

/// An entry of a cell's list.
#[derive(Clone, Copy)]
struct Filed {
    /// Its place in `points`.
    point: u32,
    /// The one that was filed in its list before it.
    next: u32,
}

/// A point that is on its way through a list.
#[derive(Clone, Copy, Default)]
struct Walker {
    place: u32,
    next: u32,
}

/// Which of two points that meet is the first of their pair.
#[derive(Clone, Copy, PartialEq)]
enum First {
    Filed,
    Walker,
    /// Each point is both, so each two meet twice.
    Lower,
}

#[derive(Default)]
struct Grid {
    /// No two points that are close are further apart on any axis.
    reach: f32,
    /// Cells to a unit of length.
    scale: f32,
    /// The squared distance.
    limit: f32,
    /// What takes a hash to its bit in `filter`.
    shift: u32,
    filter: Vec<u64>,
    heads: Vec<u32>,
    filed: Vec<Filed>,
    /// Each with its slot.
    points: Vec<(Point, u32)>,
    /// The slots of each pair, the first in the high half.
    found: Vec<u64>,
}

/// The number of the cell that has `coordinate`. It never falls as that rises, and skips few numbers,
/// since past 2^23 cells each `f32` is a cell.
#[inline(always)]
fn lane(coordinate: f32, scale: f32) -> i32 {
    const WHOLE: f32 = (1 << 23) as f32;
    let lane = ((coordinate.abs() * scale + WHOLE).to_bits() - WHOLE.to_bits()).cast_signed();
    if coordinate < 0.0 { -lane } else { lane }
}

#[inline(always)]
fn hash([x, y, z]: [i32; 3]) -> u32 {
    let term = |lane: i32, factor: u32| lane.cast_unsigned().wrapping_mul(factor);
    term(x, 0x9E37_79B1).wrapping_add(term(y, 0x6A09_E667)).wrapping_add(term(z, 0xBB67_AE85))
}

impl Grid {
    fn reset(&mut self, distance: f32, points: usize) {
        self.limit = distance * distance;
        // A square that overflows takes in everything, and a tiny gap has the square 0.
        self.reach = match self.limit {
            f32::INFINITY => f32::INFINITY,
            _ => (distance.abs() * 1.000_01).max(1e-18),
        };
        self.scale = 0.5 / self.reach;
        let lists = points.saturating_mul(2).clamp(16, 1 << 26).next_power_of_two();
        self.shift = 32 - lists.ilog2() - FINER;
        self.filter.clear();
        self.filter.resize((lists << FINER) / 64, 0);
        self.heads.clear();
        self.heads.resize(lists, END);
        self.filed.clear();
        self.points.clear();
        self.found.clear();
    }

    #[inline(always)]
    fn file(&mut self, point: Point, slot: u32) {
        let low = point.map(|it| lane((it - self.reach).max(f32::MIN), self.scale));
        let high = point.map(|it| lane((it + self.reach).min(f32::MAX), self.scale));
        let (filter, heads, shift) = (&mut *self.filter, &mut *self.heads, self.shift);
        let (number, mut filed) = (self.points.len() as u32, std::mem::take(&mut self.filed));
        self.points.push((point, slot));
        let mut enter = |cell| {
            let bit = (hash(cell) >> shift) as usize;
            filter[bit / 64] |= 1 << (bit % 64);
            let next = std::mem::replace(&mut heads[bit >> FINER], filed.len() as u32);
            filed.push(Filed { point: number, next });
        };
        let ([x, y, _], [last_x, last_y, _]) = (low, high);
        for z in low[2]..high[2] + 1 {
            // A cell is as wide as two reaches, so this is nearly always so.
            if [x + 1, y + 1] == [last_x, last_y] {
                enter([x, y, z]);
                enter([x + 1, y, z]);
                enter([x, y + 1, z]);
                enter([x + 1, y + 1, z]);
            } else {
                (y..last_y + 1).for_each(|y| (x..last_x + 1).for_each(|x| enter([x, y, z])));
            }
        }
        self.filed = filed;
    }

    /// The bit of each place's cell.
    #[inline(always)]
    fn bits(&self, points: &PagePoints) -> [u32; PAGE] {
        let (scale, shift) = (self.scale, self.shift);
        from_fn(|place| hash(from_fn(|axis| lane(points[axis][place], scale))) >> shift)
    }

    /// The places whose cells may have anything.
    #[inline(always)]
    fn sift(&self, bits: &[u32; PAGE], places: Mask) -> Mask {
        let (words, _) = bits.as_chunks::<64>();
        let mut kept = places;
        for (kept, bits) in kept.0.iter_mut().zip(words).filter(|it| *it.0 != 0) {
            let mut found = 0;
            for &bit in bits.iter().rev() {
                found = 2 * found + (self.filter[bit as usize / 64] >> (bit % 64) & 1);
            }
            *kept &= found;
        }
        kept
    }

    /// Pairs the `points` at `places` of `page` with the filed ones that are close.
    #[inline(always)]
    fn meet(&mut self, page: u32, places: Mask, points: &PagePoints, first: First) {
        let bits = self.bits(points);
        let (mut walkers, mut count) = ([Walker::default(); PAGE], 0);
        for place in self.sift(&bits, places).places() {
            let next = self.heads[bits[place % PAGE] as usize >> FINER];
            walkers[count % PAGE] = Walker { place: place as u32, next };
            count += 1;
        }
        let (filed, others, limit) = (&*self.filed, &*self.points, self.limit);
        while count != 0 {
            for at in 0..std::mem::take(&mut count) {
                let Walker { place, next } = walkers[at % PAGE];
                let (Filed { point, next }, at) = (filed[next as usize], place as usize % PAGE);
                let (own, (other, others_slot)) = (point_at(points, at), others[point as usize]);
                if squared(from_fn(|axis| other[axis] - own[axis])) <= limit && is_finite(own) {
                    let slot = slot_at(page, at);
                    let (a, b) = if first == First::Filed {
                        (others_slot, slot)
                    } else {
                        (slot, others_slot)
                    };
                    if a < b || a > b && first != First::Lower {
                        self.found.push(u64::from(a) << 32 | u64::from(b));
                    }
                }
                walkers[count % PAGE] = Walker { place, next };
                count += usize::from(next != END);
            }
        }
    }
}

/// Calls `visit` with the enabled entities of `side` that have a point, a page at a time.
#[inline(always)]
fn each_page(
    scope: &Scope<'_>,
    Points(fill): Points,
    side: &Presence,
    mut visit: impl FnMut(u32, Mask, &PagePoints),
) {
    let mut points = [[0.0; PAGE]; 3];
    for &page in side.pages() {
        let mut places = side.mask(page).and(scope.values.presence().mask(page));
        leave_out(scope.entities.off.pages(), page, &mut places);
        if places != Mask::EMPTY {
            fill(scope.values, page, places, &mut points);
            visit(page, places, &points);
        }
    }
}

#[inline(always)]
fn point_at(points: &PagePoints, place: usize) -> Point {
    from_fn(|axis| points[axis][place % PAGE])
}

/// The pairs between two `sides`, or else among all.
pub(super) fn find<'a>(
    scope: Scope<'a>,
    outbox: &'a Outbox,
    points: Points,
    sides: Option<[&Presence; 2]>,
    distance: f32,
) -> Pairs<'a> {
    let spare = outbox.spare.take().and_then(|spare| spare.downcast().ok());
    let mut grid: Box<Grid> = spare.unwrap_or_default();
    let [first, second] = sides.unwrap_or([scope.values.presence(); 2]);
    let (small, large, first) = match sides {
        None => (first, second, First::Lower),
        Some(_) if first.len() <= second.len() => (first, second, First::Filed),
        Some(_) => (second, first, First::Walker),
    };
    grid.reset(distance, small.len());
    scope.entities.isa.run(
        #[inline(always)]
        || {
            each_page(
                &scope,
                points,
                small,
                #[inline(always)]
                |page, places, points| {
                    for place in places.places().filter(|&it| is_finite(point_at(points, it))) {
                        grid.file(point_at(points, place), slot_at(page, place));
                    }
                },
            );
            each_page(
                &scope,
                points,
                large,
                #[inline(always)]
                |page, places, points| grid.meet(page, places, points, first),
            );
        },
    );
    grid.found.sort_unstable();
    // Two cells of one point can share a list.
    grid.found.dedup();
    Pairs { grid: Some(grid), done: 0, slots: &scope.entities.slots, outbox }
}

/// An iterator over pairs of entities that are close to each other. It holds them all.
#[must_use = "iterators are lazy"]
pub struct Pairs<'a> {
    /// It goes back to the outbox at the end.
    grid: Option<Box<Grid>>,
    done: usize,
    slots: &'a Slots,
    outbox: &'a Outbox,
}

impl Pairs<'_> {
    #[inline]
    fn left(&self) -> &[u64] {
        self.grid.as_ref().map_or(&[], |grid| &grid.found[self.done..])
    }
}

impl Iterator for Pairs<'_> {
    type Item = (Entity, Entity);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let pair = *self.left().first()?;
        self.done += 1;
        Some((self.slots.entity((pair >> 32) as u32), self.slots.entity(pair as u32)))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left().len(), Some(self.left().len()))
    }
}

impl ExactSizeIterator for Pairs<'_> {}
impl FusedIterator for Pairs<'_> {}

impl Drop for Pairs<'_> {
    fn drop(&mut self) {
        self.outbox.spare.set(self.grid.take().map(|grid| grid as _));
    }
}

impl fmt::Debug for Pairs<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pairs").field("left", &self.len()).finish_non_exhaustive()
    }
}
