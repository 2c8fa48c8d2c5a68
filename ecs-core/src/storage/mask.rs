//! One bit for each slot of a page.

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
    pub(crate) fn run(start: usize, count: usize) -> Self {
        Self::below(start + count).and(Self::below(start).not())
    }

    #[inline(always)]
    pub(crate) fn has(&self, place: usize) -> bool {
        self.0[place / 64 % WORDS] >> (place % 64) & 1 != 0
    }

    #[inline]
    pub(crate) fn flip(&mut self, place: usize) {
        self.0[place / 64 % WORDS] ^= 1 << (place % 64);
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
    pub(crate) fn not(self) -> Self {
        let a = self.0;
        Self([!a[0], !a[1], !a[2], !a[3]])
    }

    #[inline]
    pub(crate) fn count(self) -> usize {
        let a = self.0;
        (a[0].count_ones() + a[1].count_ones() + a[2].count_ones() + a[3].count_ones()) as usize
    }

    /// The number of places, if they are the whole page or the first few: the two common cases.
    #[inline]
    pub(crate) fn filled_from_start(self) -> Option<usize> {
        let [a, b, c, d] = self.0;
        if a & b & c & d == !0 {
            Some(PAGE)
        } else if a & a.wrapping_add(1) | b | c | d == 0 {
            Some(a.trailing_ones() as usize)
        } else {
            None
        }
    }

    /// The places that are in the set while the place before is not, or the reverse. The place
    /// before the first counts as in the set, so a page that is filled from its start has at most
    /// one edge.
    #[inline]
    pub(crate) fn edges(self) -> Self {
        let a = self.0;
        Self([
            a[0] ^ (a[0] << 1 | 1),
            a[1] ^ (a[1] << 1 | a[0] >> 63),
            a[2] ^ (a[2] << 1 | a[1] >> 63),
            a[3] ^ (a[3] << 1 | a[2] >> 63),
        ])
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
