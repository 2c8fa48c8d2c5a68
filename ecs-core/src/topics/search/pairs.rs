//! All the pairs that are close, from a grid that is made for the one distance.
//!
//! Each point of the smaller side is filed under the cells that it can reach, which are hashed, so the
//! grid has no bounds. Each point of the other side then looks into just its own cell, and for most of
//! them one bit says that it is empty.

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

struct Filed {
    point: Point,
    slot: u32,
    /// The one that was filed in its list before it.
    next: u32,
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
        self.found.clear();
    }

    #[inline(always)]
    fn file(&mut self, point: Point, slot: u32) {
        let low = point.map(|it| lane((it - self.reach).max(f32::MIN), self.scale));
        let high = point.map(|it| lane((it + self.reach).min(f32::MAX), self.scale));
        for z in low[2]..high[2] + 1 {
            for y in low[1]..high[1] + 1 {
                for x in low[0]..high[0] + 1 {
                    let bit = (hash([x, y, z]) >> self.shift) as usize;
                    self.filter[bit / 64] |= 1 << (bit % 64);
                    let next =
                        std::mem::replace(&mut self.heads[bit >> FINER], self.filed.len() as u32);
                    self.filed.push(Filed { point, slot, next });
                }
            }
        }
    }

    /// The bit of each place's cell.
    #[inline(always)]
    fn bits(&self, points: &PagePoints) -> [u32; PAGE] {
        let (scale, shift) = (self.scale, self.shift);
        from_fn(|place| hash(from_fn(|axis| lane(points[axis][place], scale))) >> shift)
    }

    #[inline(always)]
    fn may_have(&self, bit: u32) -> bool {
        self.filter[bit as usize / 64] >> (bit % 64) & 1 != 0
    }

    /// Pairs `slot` with what is close to it in the cell `bit`, as the first of each pair if it `leads`.
    #[inline(always)]
    fn meet(&mut self, bit: u32, point: Point, slot: u32, leads: bool) {
        let mut next = self.heads[bit as usize >> FINER];
        while let Some(other) = self.filed.get(next as usize) {
            let is_close = squared(from_fn(|axis| other.point[axis] - point[axis])) <= self.limit;
            if is_close && other.slot != slot {
                let (a, b) = if leads { (slot, other.slot) } else { (other.slot, slot) };
                self.found.push(u64::from(a) << 32 | u64::from(b));
            }
            next = other.next;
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
fn point_at(points: &PagePoints, place: usize) -> Option<Point> {
    Some(from_fn(|axis| points[axis][place % PAGE])).filter(|&point| is_finite(point))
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
    let first_is_filed = first.len() <= second.len();
    let (small, large) = if first_is_filed { (first, second) } else { (second, first) };
    grid.reset(distance, small.len());
    if sides.is_some() {
        each_page(&scope, points, small, |page, places, points| {
            for place in places.places() {
                point_at(points, place)
                    .into_iter()
                    .for_each(|it| grid.file(it, slot_at(page, place)));
            }
        });
    }
    scope.entities.isa.run(
        #[inline(always)]
        || {
            each_page(
                &scope,
                points,
                large,
                #[inline(always)]
                |page, places, points| {
                    let bits = grid.bits(points);
                    // Among all, each point meets those before it, and is then filed.
                    let (mut due, mut count) = ([0_u8; PAGE], 0);
                    for place in places.places() {
                        due[count % PAGE] = place as u8;
                        count += usize::from(sides.is_none() | grid.may_have(bits[place % PAGE]));
                    }
                    for place in due[..count].iter().map(|&place| usize::from(place)) {
                        let Some(point) = point_at(points, place) else { continue };
                        grid.meet(bits[place], point, slot_at(page, place), !first_is_filed);
                        if sides.is_none() {
                            grid.file(point, slot_at(page, place));
                        }
                    }
                },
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
