//! Chooses the slot for each new entity.
//!
//! A kind is what an entity was spawned as: a prefab, or a set of types. Each kind fills pages of
//! its own, lowest free slot first, which keeps masks dense however spawns are interleaved. The
//! choice depends only on which pages a kind has and which of their slots are free.

use super::mask::{Mask, PAGE, WORDS, slot_at, split};
use crate::hash::Map;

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
}

#[derive(Clone, Default)]
struct Kind {
    key: u64,
    pages: Vec<u32>,
    /// A bit for each free slot of `pages`.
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
        loop {
            if let Some(kind) = self.kinds.get_mut(self.recent)
                && kind.key == key
                && let Some(word) = kind.free.get_mut(kind.first)
                && *word != 0
            {
                let place = kind.first % WORDS * 64 + word.trailing_zeros() as usize;
                *word &= *word - 1;
                if *word == 0 {
                    kind.summary[kind.first / 64] &= !(1 << (kind.first % 64));
                }
                return slot_at(kind.pages[kind.first / WORDS], place);
            }
            self.seek(key);
        }
    }

    /// The lowest free slot of the kind `key`, and how many slots are free from it on in its page.
    pub(crate) fn free_run(&mut self, key: u64) -> (u32, usize) {
        self.seek(key);
        let kind = &self.kinds[self.recent];
        let page = kind.first / WORDS;
        let free = Mask(std::array::from_fn(|word| kind.free[page * WORDS + word]));
        let start = free.places().next().unwrap_or(0);
        let end = free.not().and(Mask::below(start).not()).places().next().unwrap_or(PAGE);
        (slot_at(kind.pages[page], start), end - start)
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

    /// How many free slots the kind `key` has.
    pub(crate) fn free(&self, key: u64) -> usize {
        let Some(kind) = self.by_key.get(&key).map(|&kind| &self.kinds[kind]) else { return 0 };
        kind.free[kind.first..].iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Points `recent` at the kind `key`, and that kind's `first` at a word with a free slot.
    #[inline(never)]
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

    fn select(&mut self, key: u64) {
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
        for word in free {
            let at = kind.free.len();
            kind.free.push(word);
            kind.summary.resize(at / 64 + 1, 0);
            kind.summary[at / 64] |= u64::from(word != 0) << (at % 64);
        }
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self) {
        let Self { kinds, by_key, recent, owners } = source;
        self.kinds.resize_with(kinds.len(), Kind::default);
        for (kind, Kind { key, pages, free, summary, first }) in self.kinds.iter_mut().zip(kinds) {
            (kind.key, kind.first) = (*key, *first);
            kind.pages.clone_from(pages);
            kind.free.clone_from(free);
            kind.summary.clone_from(summary);
        }
        self.by_key.clone_from(by_key);
        self.recent = *recent;
        self.owners.clone_from(owners);
    }

    /// The kind of each page.
    #[cfg(feature = "serde")]
    pub(crate) fn page_kinds(&self) -> impl Iterator<Item = u64> {
        self.owners.iter().map(|&(kind, _)| self.kinds[kind as usize].key)
    }

    /// The key of the kind that has `page`.
    #[cfg(feature = "definitions")]
    pub(crate) fn kind_of(&self, page: u32) -> u64 {
        self.kinds[self.owners[page as usize].0 as usize].key
    }

    /// Frees a slot that `reserve` gave out.
    #[inline]
    pub(crate) fn release(&mut self, slot: u32) {
        let (page, place) = split(slot);
        let (kind, position) = self.owners[page as usize];
        let kind = &mut self.kinds[kind as usize];
        let at = position as usize * WORDS + place / 64;
        kind.free[at] |= 1 << (place % 64);
        kind.summary[at / 64] |= 1 << (at % 64);
        kind.first = kind.first.min(at);
    }
}
