//! Matching the close points of two sides, on a grid that is made for the one distance.
//!
//! Cells are hashed, so the grid has no bounds. Each point of the smaller side, a *seeker*, marks the cells
//! that it can reach in a filter. Those of the other side whose own cell is marked, mostly few, are *filed*
//! in that cell's list. The seekers then walk the lists of their cells side by side, a step at a time, so
//! that no branch depends on the length of a list and all wait for memory at once.

use super::cells::{Batch, Cells, point_at};
use super::{Point, is_finite, squared};
use crate::logic::searchable::PagePoints;
use crate::storage::mask::{Mask, PAGE, slot_at};
use std::array::from_fn;

/// The end of a list.
const END: u32 = u32::MAX;
/// A seeker marks four in a flat world and eight in a deep one, so most stay clear.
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
    /// Fills it with `word`, at a length of `len` rounded up to a power of two, from 16 to 2^26.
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
        for mut run in places.each_run() {
            while !run.is_empty() {
                let batch = match self.seekers.last_mut() {
                    Some(last) if last.len < PAGE => last,
                    _ => self.seekers.push_mut(Batch::EMPTY),
                };
                run = batch.add(page, run, points);
            }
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
            batch.each_square(
                #[inline(always)]
                |offsets| {
                    for &corner in &batch.corners[..batch.len] {
                        for cell in offsets.map(|offset| corner.wrapping_add(offset)) {
                            *filter.word(cell) |= filter.bit(cell);
                        }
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
                cells.of_word(points, word, hashes);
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
            batch.each_square(
                #[inline(always)]
                |offsets| {
                    for word in 0..batch.len.div_ceil(64) {
                        for offset in offsets {
                            lists.walk(batch, word, offset);
                        }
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
    /// Takes the 64 seekers of one `word` of `batch` through the list at `offset` from the corner of each.
    #[inline(always)]
    fn walk(&mut self, batch: &Batch, word: usize, offset: u32) {
        let start = word * 64 % PAGE;
        let mut next =
            self.heads.gather(&from_fn(|at| batch.corners[start + at].wrapping_add(offset)));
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
