//! One bit for each slot of a page.

use std::ops::Range;

/// The number of slots in a page.
pub(crate) const PAGE: usize = 256;
pub(crate) const WORDS: usize = PAGE / 64;

/// The page that holds `slot`, and the slot's place in it.
#[inline]
pub(crate) const fn split(slot: u32) -> (u32, usize) {
    (slot / PAGE as u32, slot as usize % PAGE)
}

/// The slot at `place` in `page`.
#[inline(always)]
pub(crate) const fn slot_at(page: u32, place: usize) -> u32 {
    page.wrapping_mul(PAGE as u32) | place as u32
}

/// A set of places in a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mask(pub(crate) [u64; WORDS]);

impl Mask {
    pub(crate) const EMPTY: Self = Self([0; WORDS]);
    pub(crate) const FULL: Self = Self([!0; WORDS]);

    /// The places before `end`.
    #[inline]
    pub(crate) fn below(end: usize) -> Self {
        Self(std::array::from_fn(|word| match end.saturating_sub(word * 64) {
            64.. => !0,
            bits => (1 << bits) - 1,
        }))
    }

    /// The `count` places from `start` on.
    #[inline]
    pub(crate) fn run(start: usize, count: usize) -> Self {
        if count == PAGE {
            return Self::FULL;
        }
        Self::below(start + count).and(Self::below(start).not())
    }

    /// The first run of places from `from` on, or an empty range.
    #[inline(never)]
    pub(crate) fn run_from(&self, from: usize) -> Range<usize> {
        // The first place from `from` on that is set, once its word is flipped by `flip`.
        let seek = |from: usize, flip: u64| {
            let mut ignored = from % 64;
            for word in from / 64..WORDS {
                let bits = (self.0[word] ^ flip) >> ignored << ignored;
                if bits != 0 {
                    return word * 64 + bits.trailing_zeros() as usize;
                }
                ignored = 0;
            }
            PAGE
        };
        let start = seek(from, 0);
        start..seek(start, !0)
    }

    /// Each run of places, in order.
    #[inline]
    pub(crate) fn each_run(self) -> impl Iterator<Item = Range<usize>> {
        let (mut sole, mut from) = match self.filled_from_start() {
            Some(end) => (Some(0..end), PAGE),
            None => (None, 0),
        };
        std::iter::from_fn(move || {
            let run = if from == PAGE { sole.take()? } else { self.run_from(from) };
            from = from.max(run.end);
            Some(run).filter(|run| !run.is_empty())
        })
    }

    #[inline(always)]
    pub(crate) fn has(&self, place: usize) -> bool {
        self.0[place / 64 % WORDS] >> (place % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn set(&mut self, place: usize) {
        self.0[place / 64 % WORDS] |= 1 << (place % 64);
    }

    #[inline]
    pub(crate) fn clear(&mut self, place: usize) {
        self.0[place / 64 % WORDS] &= !(1 << (place % 64));
    }

    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        let (a, b) = (self.0, other.0);
        Self([a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]])
    }

    #[inline]
    pub(crate) fn or(self, other: Self) -> Self {
        self.not().and(other.not()).not()
    }

    /// Just `place`.
    #[inline]
    pub(crate) fn only(place: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == place / 64) << (place % 64)))
    }

    #[inline]
    pub(crate) fn not(self) -> Self {
        let a = self.0;
        Self([!a[0], !a[1], !a[2], !a[3]])
    }

    #[inline]
    pub(crate) fn count(self) -> usize {
        let a = self.0;
        (a[0].count_ones() + a[1].count_ones() + a[2].count_ones() + a[3].count_ones()) as usize
    }

    /// The highest place, or 0 if there is none.
    #[inline]
    pub(crate) fn last(self) -> usize {
        let word = self.0.iter().rposition(|&bits| bits != 0).unwrap_or(0);
        word * 64 + (self.0[word] | 1).ilog2() as usize
    }

    /// The number of places, if they are the whole page or the first few: the two common cases.
    #[inline]
    pub(crate) fn filled_from_start(self) -> Option<usize> {
        let [a, b, c, d] = self.0;
        if a & a.wrapping_add(1) | b | c | d == 0 {
            Some(a.trailing_ones() as usize)
        } else if a & b & c & d == !0 {
            Some(PAGE)
        } else {
            None
        }
    }

    /// How many runs the places form, where a run also ends with its word.
    #[inline]
    pub(crate) fn runs(self) -> usize {
        let [a, b, c, d] = self.0;
        Self([a & !(a << 1), b & !(b << 1), c & !(c << 1), d & !(d << 1)]).count()
    }

    #[inline]
    pub(crate) fn places(self) -> Places {
        Places { word: self.0[0], base: 0, rest: [self.0[1], self.0[2], self.0[3]] }
    }
}

/// The places of a [`Mask`], lowest first.
#[derive(Clone)]
pub(crate) struct Places {
    word: u64,
    base: usize,
    rest: [u64; WORDS - 1],
}

impl Iterator for Places {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            let [a, b, c] = self.rest;
            if a | b | c == 0 {
                return None;
            }
            *self = Self { word: a, base: self.base + 64, rest: [b, c, 0] };
        }
        let place = self.base + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn runs_hold_exactly_the_places() {
        let mut random = Random::new(5);
        for longest in [1, 3, 40, 70, 300].into_iter().cycle().take(500) {
            let (mut mask, mut expected) = (Mask::EMPTY, Vec::new());
            let mut start: usize = random.range(0..longest);
            while start < PAGE {
                let end = PAGE.min(start + random.range::<usize>(1..=longest));
                mask = mask.or(Mask::run(start, end - start));
                expected.push(start..end);
                start = end + random.range::<usize>(1..=longest);
            }
            assert_eq!(mask.each_run().collect::<Vec<_>>(), expected);
            assert!(mask.places().eq(expected.into_iter().flatten()));
        }
    }
}
