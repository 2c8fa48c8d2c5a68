//! Matching the close points of two sides, on a grid that is made for the one distance.
//!
//! Cells are hashed, so the grid has no bounds. Each point of the smaller side, a *seeker*, marks the cells
//! that it can reach in a filter. Those of the other side whose own cell is marked, mostly few, are *filed*
//! in that cell's list. The seekers then walk the lists of their cells side by side, a step at a time, so
//! that no branch depends on the length of a list and all wait for memory at once.

use super::{Point, is_finite, squared};
use crate::logic::searchable::PagePoints;
use crate::storage::mask::{Mask, PAGE, slot_at};
use std::array::from_fn;

/// The end of a list.
const END: u32 = u32::MAX;
/// A seeker mostly marks four, so about one bit in twenty is set.
const BITS_PER_SEEKER: usize = 64;
const LISTS_PER_FILED: usize = 4;

/// Which of two points that meet is the first of their pair.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum First {
    Seeker,
    Filed,
    /// Each point is both, so each two meet twice.
    Lower,
}

impl First {
    /// The pair of two slots, with the first in the high half, if they make one this way round.
    #[inline(always)]
    fn pair(self, seeker: u32, filed: u32) -> Option<u64> {
        let (a, b) = if self == Self::Filed { (filed, seeker) } else { (seeker, filed) };
        (a < b || a > b && self != Self::Lower).then_some(u64::from(a) << 32 | u64::from(b))
    }
}

/// The division of space.
#[derive(Clone, Copy, Default)]
struct Cells {
    /// No two points that are close are further apart on any axis.
    reach: f32,
    /// Cells to a unit of length.
    scale: f32,
}

/// It is linear, so a neighbour's hash is the sum of a cell's and that of the way there.
#[inline(always)]
fn hash([x, y, z]: [i32; 3]) -> u32 {
    let term = |lane: i32, factor: u32| lane.cast_unsigned().wrapping_mul(factor);
    term(x, 0x9E37_79B1).wrapping_add(term(y, 0x6A09_E667)).wrapping_add(term(z, 0xBB67_AE85))
}

impl Cells {
    fn new(distance: f32) -> Self {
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
    fn of(self, [x, y, z]: Point) -> u32 {
        hash([self.lane(x), self.lane(y), self.lane(z)])
    }

    /// The first cell that `coordinate` reaches, and how many more.
    #[inline(always)]
    fn reached(self, coordinate: f32) -> (i32, i32) {
        let first = self.lane((coordinate - self.reach).max(f32::MIN));
        (first, self.lane((coordinate + self.reach).min(f32::MAX)) - first)
    }
}

#[inline(always)]
fn point_at(points: &PagePoints, at: usize) -> Point {
    [points[0][at % PAGE], points[1][at % PAGE], points[2][at % PAGE]]
}

/// Seekers that go side by side.
struct Batch {
    len: usize,
    points: PagePoints,
    slots: [u32; PAGE],
    /// For each, the hash of the lowest cell that it reaches.
    corners: [u32; PAGE],
    /// By axis, how many cells past its corner any of them reaches.
    spans: [i32; 3],
}

impl Batch {
    const EMPTY: Self = Self {
        len: 0,
        points: [[0.0; PAGE]; 3],
        slots: [0; PAGE],
        corners: [0; PAGE],
        spans: [0; 3],
    };

    #[inline(always)]
    fn find_corners(&mut self, cells: Cells) {
        let mut spans = [0; 3];
        for (at, corner) in self.corners[..self.len].iter_mut().enumerate() {
            let [x, y, z] = point_at(&self.points, at);
            let (x, y, z) = (cells.reached(x), cells.reached(y), cells.reached(z));
            *corner = hash([x.0, y.0, z.0]);
            spans = [spans[0].max(x.1), spans[1].max(y.1), spans[2].max(z.1)];
        }
        self.spans = spans;
    }

    /// Calls `visit` with the hash of each way from a corner to a cell that a seeker may reach.
    #[inline(always)]
    fn each_way(&self, mut visit: impl FnMut(u32)) {
        for z in 0..self.spans[2] + 1 {
            for y in 0..self.spans[1] + 1 {
                for x in 0..self.spans[0] + 1 {
                    visit(hash([x, y, z]));
                }
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Filed {
    point: Point,
    slot: u32,
    /// The hash of its cell, and then, once the lists are made, the next in its list.
    link: u32,
}

/// Words that are found by the high bits of a hash.
#[derive(Default)]
struct Table {
    words: Vec<u32>,
    shift: u32,
}

impl Table {
    /// Makes it at least `len` times `word`, within reason.
    fn reset(&mut self, len: usize, word: u32) {
        let len = len.clamp(16, 1 << 26).next_power_of_two();
        self.shift = 32 - len.ilog2();
        self.words.clear();
        self.words.resize(len, word);
    }

    #[inline(always)]
    fn word(&mut self, hash: u32) -> &mut u32 {
        &mut self.words[(hash >> self.shift) as usize]
    }

    /// Which bit of its word stands for `hash`, in a table of bits.
    #[inline(always)]
    fn bit(&self, hash: u32) -> u32 {
        1 << ((hash >> (self.shift - 5)) % 32)
    }

    /// The word of each of `hashes`.
    #[inline(always)]
    fn gather(&self, hashes: &[u32; 64]) -> [u32; 64] {
        let (words, last) = (&*self.words, self.words.len() - 1);
        let mut found: [u32; 64] = from_fn(|at| hashes[at] >> self.shift);
        found.iter_mut().for_each(|it| *it = words[*it as usize & last]);
        found
    }
}

/// A bit for each of 64 places at which `test` holds.
#[inline(always)]
fn places_where(test: impl Fn(usize) -> bool) -> u64 {
    let half =
        |start: usize| (0..32).fold(0, |bits: u32, at| bits | u32::from(test(start + at)) << at);
    u64::from(half(0)) | u64::from(half(32)) << 32
}

/// One search at a time. It keeps its memory for the next.
#[derive(Default)]
pub(super) struct Grid {
    cells: Cells,
    /// The squared distance.
    limit: f32,
    /// All but the last are full.
    seekers: Vec<Batch>,
    filter: Table,
    filed: Vec<Filed>,
    /// The first of each list.
    heads: Table,
    /// The slots of each pair, the first in the high half.
    pub(super) found: Vec<u64>,
}

impl Grid {
    pub(super) fn begin(&mut self, distance: f32) {
        (self.cells, self.limit) = (Cells::new(distance), distance * distance);
        self.seekers.clear();
        self.filed.clear();
        self.found.clear();
    }

    /// Adds the `points` at `places` of `page` to the seekers.
    #[inline(never)]
    pub(super) fn add_seekers(&mut self, page: u32, places: Mask, points: &PagePoints) {
        let mut places = places.places().filter(|&it| is_finite(point_at(points, it))).peekable();
        while places.peek().is_some() {
            let batch = match self.seekers.last_mut() {
                Some(last) if last.len < PAGE => last,
                _ => self.seekers.push_mut(Batch::EMPTY),
            };
            let ([x, y, z], mut len) = (&mut batch.points, batch.len);
            while len < PAGE
                && let Some(place) = places.next()
            {
                [x[len], y[len], z[len]] = point_at(points, place);
                batch.slots[len] = slot_at(page, place);
                len += 1;
            }
            batch.len = len;
        }
    }

    /// Makes the seekers the other side too.
    #[inline(always)]
    pub(super) fn file_seekers(&mut self) {
        for batch in &mut self.seekers {
            batch.find_corners(self.cells);
            self.filed.extend((0..batch.len).map(|at| {
                let point = point_at(&batch.points, at);
                Filed { point, slot: batch.slots[at % PAGE], link: self.cells.of(point) }
            }));
        }
    }

    /// Makes the filter, once all the seekers are there.
    #[inline(always)]
    pub(super) fn mark(&mut self) {
        let count: usize = self.seekers.iter().map(|batch| batch.len).sum();
        let mut filter = std::mem::take(&mut self.filter);
        filter.reset(count * (BITS_PER_SEEKER / 32), 0);
        for batch in &mut self.seekers {
            batch.find_corners(self.cells);
            batch.each_way(
                #[inline(always)]
                |way| {
                    for cell in batch.corners[..batch.len].iter().map(|it| it.wrapping_add(way)) {
                        *filter.word(cell) |= filter.bit(cell);
                    }
                },
            );
        }
        self.filter = filter;
    }

    /// Files those of the `points` at `places` of `page` that pass the filter.
    #[inline(always)]
    pub(super) fn file(&mut self, page: u32, mut places: Mask, points: &PagePoints) {
        let (cells, filter, mut hashes) = (self.cells, &self.filter, [0; PAGE]);
        for (word, hashes) in hashes.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            if places.0[word] != 0 {
                for (at, hash) in hashes.iter_mut().enumerate() {
                    *hash = cells.of(point_at(points, word * 64 + at));
                }
                let words = filter.gather(hashes);
                places.0[word] &= places_where(|at| words[at] & filter.bit(hashes[at]) != 0);
            }
        }
        let start = self.filed.len();
        self.filed.resize(start + places.count(), Filed::default());
        for (filed, place) in self.filed[start..].iter_mut().zip(places.places()) {
            let (point, slot) = (point_at(points, place), slot_at(page, place));
            *filed = Filed { point, slot, link: hashes[place % PAGE] };
        }
    }

    /// Finds the pairs, in order.
    #[inline(always)]
    pub(super) fn finish(&mut self, first: First) {
        let mut heads = std::mem::take(&mut self.heads);
        heads.reset(self.filed.len() * LISTS_PER_FILED, END);
        for (at, Filed { link, .. }) in self.filed.iter_mut().enumerate() {
            *link = std::mem::replace(heads.word(*link), at as u32);
        }
        let mut lists = Lists {
            heads: &heads,
            filed: &self.filed,
            limit: self.limit,
            first,
            found: &mut self.found,
        };
        for batch in &self.seekers {
            batch.each_way(
                #[inline(always)]
                |way| {
                    for word in 0..batch.len.div_ceil(64) {
                        lists.walk(batch, word, way);
                    }
                },
            );
        }
        self.heads = heads;
        self.found.sort_unstable();
        // Two cells of one seeker can share a list.
        self.found.dedup();
    }
}

/// What seekers walk through, and where they leave their pairs.
struct Lists<'a> {
    heads: &'a Table,
    filed: &'a [Filed],
    limit: f32,
    first: First,
    found: &'a mut Vec<u64>,
}

impl Lists<'_> {
    /// Takes the 64 seekers of one `word` of `batch` through the list that is `way` from the corner of each.
    #[inline(always)]
    fn walk(&mut self, batch: &Batch, word: usize, way: u32) {
        let start = word * 64 % PAGE;
        let mut next =
            self.heads.gather(&from_fn(|at| batch.corners[start + at].wrapping_add(way)));
        let mut walking = Mask::below(batch.len).0[word] & places_where(|at| next[at] != END);
        while walking != 0 {
            let mut left = std::mem::take(&mut walking);
            while left != 0 {
                let at = left.trailing_zeros() as usize;
                left &= left - 1;
                let (own, other) =
                    (point_at(&batch.points, start + at), &self.filed[next[at] as usize]);
                next[at] = other.link;
                walking |= u64::from(other.link != END) << at;
                if squared(from_fn(|axis| other.point[axis] - own[axis])) <= self.limit {
                    let pair = self.first.pair(batch.slots[start + at], other.slot);
                    self.found.extend(pair.filter(|_| is_finite(other.point)));
                }
            }
        }
    }
}
