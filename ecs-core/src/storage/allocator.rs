//! Chooses the slot for each new entity.
//!
//! A kind is what an entity was spawned as: a prefab, or a set of types. Each kind fills pages of
//! its own, lowest free slot first, which keeps masks dense however spawns are interleaved. The
//! choice depends only on which pages a kind has and which of their slots are free.

use super::mask::{Mask, PAGE, WORDS, slot_at, split};
use crate::base::hash::Map;

/// The last page is never used, so that `Entity::DEAD` has a slot that no entity gets.
pub(crate) const MAX_PAGES: usize = u32::MAX as usize / PAGE;

#[derive(Clone, Default)]
pub(crate) struct Allocator {
    kinds: Vec<Kind>,
    by_key: Map<u64, usize>,
    /// The kind that was asked for last.
    recent: usize,
    /// For each page, its kind and its place among that kind's pages.
    owners: Vec<(u32, u32)>,
    stock: Stock,
}

/// The lowest free slots of the kind `recent`: one word, taken out of its `free`.
#[derive(Clone, Copy, Default)]
struct Stock {
    key: u64,
    free: u64,
    /// The slot of bit 0.
    base: u32,
}

#[derive(Clone, Default)]
struct Kind {
    key: u64,
    pages: Vec<u32>,
    /// A bit for each free slot of `pages` that is not in the stock.
    free: Vec<u64>,
    /// A bit for each word of `free` that is not zero.
    summary: Vec<u64>,
    /// No word of `free` before this one has a bit.
    first: usize,
}

impl Allocator {
    /// Takes the lowest free slot of the kind `key`.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, key: u64) -> u32 {
        self.reserve_and(key, |_, _| ())
    }

    /// As `reserve`. If a run of spawns is about to fill holes, calls `foresee` with a slot, and a
    /// bit for each hole from that slot on.
    #[inline(always)]
    pub(crate) fn reserve_and(&mut self, key: u64, foresee: impl FnOnce(u32, u64)) -> u32 {
        if (self.stock.key != key || self.stock.free == 0)
            && let Some((base, holes)) = self.restock(key)
        {
            foresee(base, holes);
        }
        let Stock { free, base, .. } = self.stock;
        self.stock.free = free & (free - 1);
        base | free.trailing_zeros()
    }

    /// Stocks slots of the kind `key`. If they are holes that a run of spawns is about to fill,
    /// returns the slot of bit 0, and their bits.
    #[cold]
    #[inline(never)]
    fn restock(&mut self, key: u64) -> Option<(u32, u64)> {
        let in_run = self.stock.key == key && self.stock.free == 0;
        self.seek(key);
        let kind = &mut self.kinds[self.recent];
        let at = kind.first;
        kind.summary[at / 64] &= !(1 << (at % 64));
        let base = slot_at(kind.pages[at / WORDS], at % WORDS * 64);
        let free = std::mem::take(&mut kind.free[at]);
        self.stock = Stock { key, free, base };
        (in_run && free.leading_ones() + free.trailing_zeros() < 64).then_some((base, free))
    }

    /// Puts the stock back.
    #[inline(always)]
    fn unstock(&mut self) {
        if self.stock.free != 0 {
            let kind = &mut self.kinds[self.recent];
            kind.release(kind.first, std::mem::take(&mut self.stock.free));
        }
    }

    /// The lowest free slot of the kind `key`, and how many slots are free from it on in its page.
    pub(crate) fn free_run(&mut self, key: u64) -> (u32, usize) {
        self.seek(key);
        let kind = &self.kinds[self.recent];
        let page = kind.first / WORDS;
        let run = Mask(kind.free.as_chunks().0[page]).run_from(0);
        (slot_at(kind.pages[page], run.start), run.len())
    }

    /// Takes `count` slots from the start of a run that `free_run` has just given.
    pub(crate) fn reserve_run(&mut self, slot: u32, count: usize) {
        let kind = &mut self.kinds[self.recent];
        let taken = Mask::run(split(slot).1, count);
        for (at, taken) in (kind.first / WORDS * WORDS..).zip(taken.0) {
            kind.free[at] &= !taken;
            kind.summary[at / 64] &= !(u64::from(kind.free[at] == 0) << (at % 64));
        }
    }

    /// How many free slots the kind `key` has, and in how many runs, where one also ends with its word.
    pub(crate) fn free(&mut self, key: u64) -> (usize, usize) {
        self.unstock();
        let kind = self.by_key.get(&key).map(|&kind| &self.kinds[kind]);
        let words = kind.map_or(&[][..], |kind| &kind.free[kind.first..]);
        words.iter().fold((0, 0), |(slots, runs), word| {
            (slots + word.count_ones() as usize, runs + (word & !(word << 1)).count_ones() as usize)
        })
    }

    /// Points `recent` at the kind `key`, and that kind's `first` at a word with a free slot.
    #[inline]
    fn seek(&mut self, key: u64) {
        self.select(key);
        let kind = &mut self.kinds[self.recent];
        let from = kind.first / 64;
        match kind.summary.iter().enumerate().skip(from).find(|(_, bits)| **bits != 0) {
            Some((at, bits)) => kind.first = at * 64 + bits.trailing_zeros() as usize,
            None => {
                kind.first = kind.free.len();
                self.add_page(key, [!0; WORDS]);
            }
        }
    }

    #[inline]
    fn select(&mut self, key: u64) {
        self.unstock();
        if self.kinds.get(self.recent).is_none_or(|kind| kind.key != key) {
            self.recent = *self.by_key.entry(key).or_insert_with(|| {
                self.kinds.push(Kind { key, ..Kind::default() });
                self.kinds.len() - 1
            });
        }
    }

    /// Gives the next page to the kind `key`, with the slots of `free` free.
    pub(crate) fn add_page(&mut self, key: u64, free: [u64; WORDS]) {
        assert!(self.owners.len() < MAX_PAGES, "the world has run out of entity slots");
        self.select(key);
        let kind = &mut self.kinds[self.recent];
        kind.pages.push(self.owners.len() as u32);
        self.owners.push((self.recent as u32, kind.pages.len() as u32 - 1));
        let start = kind.free.len();
        kind.free.extend(free);
        kind.summary.resize(start / 64 + 1, 0);
        for (at, word) in (start..).zip(free) {
            kind.summary[start / 64] |= u64::from(word != 0) << (at % 64);
        }
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self) {
        let Self { kinds, by_key, recent, owners, stock } = source;
        self.kinds.resize_with(kinds.len(), Kind::default);
        for (kind, Kind { key, pages, free, summary, first }) in self.kinds.iter_mut().zip(kinds) {
            (kind.key, kind.first) = (*key, *first);
            kind.pages.clone_from(pages);
            kind.free.clone_from(free);
            kind.summary.clone_from(summary);
        }
        self.by_key.clone_from(by_key);
        (self.recent, self.stock) = (*recent, *stock);
        self.owners.clone_from(owners);
    }

    /// The kind of each page.
    pub(crate) fn page_kinds(&self) -> impl Iterator<Item = u64> {
        self.owners.iter().map(|&(kind, _)| self.kinds[kind as usize].key)
    }

    /// The key of the kind that has `page`.
    pub(crate) fn kind_of(&self, page: u32) -> u64 {
        self.kinds[self.owners[page as usize].0 as usize].key
    }

    /// Frees a slot that `reserve` gave out.
    #[inline(always)]
    pub(crate) fn release(&mut self, slot: u32) {
        self.unstock();
        let (page, place) = split(slot);
        let (kind, position) = self.owners[page as usize];
        self.kinds[kind as usize]
            .release(position as usize * WORDS + place / 64, 1 << (place % 64));
    }
}

impl Kind {
    /// Frees the `slots` of the word `at`.
    #[inline]
    fn release(&mut self, at: usize, slots: u64) {
        self.free[at] |= slots;
        self.summary[at / 64] |= 1 << (at % 64);
        self.first = self.first.min(at);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use std::collections::BTreeSet;

    #[test]
    fn each_kind_gets_its_lowest_free_slot() {
        let (mut allocator, mut random) = (Allocator::default(), Random::new(3));
        let (mut free, mut taken) = (vec![BTreeSet::new(); 3], Vec::new());
        let (mut pages, mut kind) = (0, 0);
        for _ in 0..20_000 {
            if random.range(0..20) == 0 {
                kind = random.range(0..free.len());
            }
            let action = random.range(0..100);
            if action < 40 && !taken.is_empty() {
                let (kind, slot): (usize, u32) = taken.swap_remove(random.range(0..taken.len()));
                allocator.release(slot);
                free[kind].insert(slot);
                continue;
            }
            if action == 40 {
                assert_eq!(allocator.free(kind as u64).0, free[kind].len());
            } else if action == 41 {
                let mut copy = Allocator::default();
                copy.copy(&allocator);
                allocator = copy;
            }
            if free[kind].is_empty() {
                free[kind].extend(slot_at(pages, 0)..slot_at(pages + 1, 0));
                pages += 1;
            }
            let (first, count) = if action < 44 {
                let (first, room) = allocator.free_run(kind as u64);
                let count = random.range(1..=room);
                allocator.reserve_run(first, count);
                (first, count as u32)
            } else {
                (allocator.reserve(kind as u64), 1)
            };
            for slot in first..first + count {
                assert_eq!(free[kind].pop_first(), Some(slot));
                taken.push((kind, slot));
            }
        }
        assert!(pages > 20);
    }
}
