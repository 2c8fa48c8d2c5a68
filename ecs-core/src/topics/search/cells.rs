//! The cells of a [grid](super::grid), and which of them a point can reach.

use super::{Point, is_finite};
use crate::logic::searchable::PagePoints;
use crate::storage::mask::{PAGE, slot_at};
use std::array::from_fn;
use std::ops::Range;

/// The division of space.
#[derive(Clone, Copy, Default)]
pub(super) struct Cells {
    /// No two points that are close are further apart on any axis.
    reach: f32,
    /// Cells to a unit of length.
    scale: f32,
}

/// It is linear, so a neighbour's hash is the sum of a cell's and that of the offset.
#[inline(always)]
fn hash([x, y, z]: [i32; 3]) -> u32 {
    let term = |lane: i32, factor: u32| lane.cast_unsigned().wrapping_mul(factor);
    term(x, 0x9E37_79B1).wrapping_add(term(y, 0x6A09_E667)).wrapping_add(term(z, 0xBB67_AE85))
}

impl Cells {
    pub(super) fn new(distance: f32) -> Self {
        // A square that overflows takes in everything, and a tiny gap has the square 0.
        let reach = match distance * distance {
            f32::INFINITY => f32::INFINITY,
            _ => (distance.abs() * 1.000_01).max(1e-18),
        };
        // A cell is a little wider than two reaches, so that rounding seldom lets a point reach three.
        Self { reach, scale: 0.49 / reach }
    }

    /// The number of the cell that has `coordinate`. It never falls as that rises, and skips few numbers,
    /// since past 2^23 cells each `f32` is a cell.
    #[inline(always)]
    fn lane(self, coordinate: f32) -> i32 {
        const WHOLE: f32 = (1 << 23) as f32;
        let lane =
            ((coordinate.abs() * self.scale + WHOLE).to_bits() - WHOLE.to_bits()).cast_signed();
        if coordinate < 0.0 { -lane } else { lane }
    }

    /// The hash of the cell of `point`.
    #[inline(always)]
    pub(super) fn of(self, [x, y, z]: Point) -> u32 {
        hash([self.lane(x), self.lane(y), self.lane(z)])
    }

    /// The same for the 64 `points` of one `word`.
    #[inline(always)]
    pub(super) fn of_word(self, points: &PagePoints, word: usize, hashes: &mut [u32; 64]) {
        let is_flat = points[2][word * 64..][..64].iter().fold(0, |all, z| all | z.to_bits()) == 0;
        for (at, hash) in hashes.iter_mut().enumerate() {
            let [x, y, z] = point_at(points, word * 64 + at);
            *hash = if is_flat { self.of([x, y, 0.0]) } else { self.of([x, y, z]) };
        }
    }

    /// The first cell that `coordinate` reaches, and how many more.
    #[inline(always)]
    fn reached(self, coordinate: f32) -> (i32, i32) {
        let first = self.lane((coordinate - self.reach).max(f32::MIN));
        (first, self.lane((coordinate + self.reach).min(f32::MAX)) - first)
    }
}

#[inline(always)]
pub(super) fn point_at(points: &PagePoints, at: usize) -> Point {
    [points[0][at % PAGE], points[1][at % PAGE], points[2][at % PAGE]]
}

/// Seekers that go side by side.
pub(super) struct Batch {
    pub(super) len: usize,
    pub(super) points: PagePoints,
    pub(super) slots: [u32; PAGE],
    /// For each, the hash of the lowest cell that it reaches.
    pub(super) corners: [u32; PAGE],
    /// By axis, how many cells past its corner any of them reaches.
    spans: [i32; 3],
}

impl Batch {
    pub(super) const EMPTY: Self = Self {
        len: 0,
        points: [[0.0; PAGE]; 3],
        slots: [0; PAGE],
        corners: [0; PAGE],
        spans: [0; 3],
    };

    /// Adds the finite `points` of `page` from the start of `run` on, as far as there is room. Returns the rest.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        page: u32,
        run: Range<usize>,
        points: &PagePoints,
    ) -> Range<usize> {
        let (start, count, mut are_finite) = (self.len, run.len().min(PAGE - self.len), true);
        for (at, place) in (start..start + count).zip(run.clone()) {
            let point = point_at(points, place);
            self.set(at, point, slot_at(page, place));
            are_finite &= is_finite(point);
        }
        if are_finite {
            self.len += count;
        } else {
            for at in start..start + count {
                let point = point_at(&self.points, at);
                self.set(self.len, point, self.slots[at]);
                self.len += usize::from(is_finite(point));
            }
        }
        run.start + count..run.end
    }

    #[inline(always)]
    fn set(&mut self, at: usize, point: Point, slot: u32) {
        let [x, y, z] = &mut self.points;
        ([x[at], y[at], z[at]], self.slots[at]) = (point, slot);
    }

    #[inline(always)]
    pub(super) fn find_corners(&mut self, cells: Cells) {
        let mut spans = [0; 3];
        for (at, corner) in self.corners[..self.len].iter_mut().enumerate() {
            let [x, y, z] = point_at(&self.points, at);
            let (x, y, z) = (cells.reached(x), cells.reached(y), cells.reached(z));
            *corner = hash([x.0, y.0, z.0]);
            spans = [spans[0].max(x.1), spans[1].max(y.1), spans[2].max(z.1)];
        }
        self.spans = spans;
    }

    /// Calls `visit` with the hashes of the offsets from a corner to the cells that any of them may
    /// reach, two by two cells at a time.
    #[inline(always)]
    pub(super) fn each_square(&self, mut visit: impl FnMut([u32; 4])) {
        for z in 0..self.spans[2] + 1 {
            for y in 0..self.spans[1] / 2 + 1 {
                for x in 0..self.spans[0] / 2 + 1 {
                    visit(from_fn(|at| hash([2 * x + at as i32 % 2, 2 * y + at as i32 / 2, z])));
                }
            }
        }
    }
}
