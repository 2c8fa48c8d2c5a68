//! The loop over a source's items, and the choice of instructions that it runs with.
#![allow(unsafe_code)]

use super::mask::{Mask, PAGE, Places, WORDS, split};
use super::slots::Slots;
use super::source::Source;
use std::iter::FusedIterator;

/// A page with more edges than this is walked bit by bit: its runs are too short to vectorise.
const MOST_EDGES: usize = 16;

/// The instruction set for hot loops. It is wide only on a processor that was found to have AVX2.
///
/// FMA is left out: it rounds once where the baseline rounds twice.
#[derive(Clone, Copy)]
pub(crate) struct Isa {
    wide: bool,
}

impl Isa {
    pub(crate) const BASELINE: Self = Self { wide: false };

    pub(crate) fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt")
        {
            return Self { wide: true };
        }
        Self::BASELINE
    }

    /// Runs a copy of `work`, and of all that is inlined into it, compiled for this set.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn wide<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        #[inline(never)]
        fn baseline<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        match self.wide {
            // SAFETY: `wide` is set only by `detect`, which saw these features.
            #[cfg(target_arch = "x86_64")]
            true => unsafe { wide(work) },
            _ => baseline(work),
        }
    }
}

/// Folds `visit` over the items that `source` has at the places of `mask` in `page`, in order.
///
/// # Safety
/// The caller has the right to those items.
#[inline(always)]
pub(crate) unsafe fn sweep<'a, S: Source<'a>, A>(
    source: &S,
    page: u32,
    mut mask: Mask,
    mut folded: A,
    mut visit: impl FnMut(A, S::Item) -> A,
) -> A {
    let page = source.page(page, &mut mask);
    let edges = mask.edges();
    if edges.count() > MOST_EDGES {
        for word in 0..WORDS {
            let mut bits = mask.0[word];
            while bits != 0 {
                let place = word * 64 + bits.trailing_zeros() as usize;
                bits &= bits - 1;
                // SAFETY: `place` is in the mask, and comes up once.
                folded = visit(folded, unsafe { source.item(&page, place) });
            }
        }
        return folded;
    }
    // Edges alternate: the end of a run, then the start of the next.
    let mut edges = edges.places();
    let mut place = 0;
    loop {
        let end = edges.next().unwrap_or(PAGE);
        while place < end {
            // SAFETY: every place of a run is in the mask, and comes up once.
            folded = visit(folded, unsafe { source.item(&page, place) });
            place += 1;
        }
        match edges.next() {
            Some(start) => place = start,
            None => return folded,
        }
    }
}

/// The items of a source, in slot order.
pub(crate) struct Items<'a, S: Source<'a>> {
    source: S,
    slots: &'a Slots,
    isa: Isa,
    /// The pages still to come, if some column is required; otherwise all from `unlisted` on.
    pages: Option<&'a [u32]>,
    unlisted: u32,
    /// A slot to leave out.
    skip: Option<u32>,
    page: S::Page,
    places: Places,
}

impl<'a, S: Source<'a>> Items<'a, S> {
    /// # Safety
    /// The caller has the right to every item of `source`, all at once, for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn new(source: S, slots: &'a Slots, isa: Isa, skip: Option<u32>) -> Self {
        Self {
            source,
            slots,
            isa,
            pages: source.narrowest().map(|presence| presence.pages()),
            unlisted: 0,
            skip,
            page: source.page(0, &mut { Mask::EMPTY }),
            places: Mask::EMPTY.places(),
        }
    }

    #[inline(always)]
    fn next_page(&mut self) -> Option<(u32, Mask)> {
        let (page, mut mask) = match &mut self.pages {
            Some(pages) => (*pages.split_off_first()?, Mask::FULL),
            None if (self.unlisted as usize) < self.slots.generations.len() => {
                self.unlisted += 1;
                (self.unlisted - 1, self.slots.alive(self.unlisted - 1))
            }
            None => return None,
        };
        if let Some((_, place)) = self.skip.map(split).filter(|skip| skip.0 == page) {
            mask.clear(place);
        }
        Some((page, mask))
    }
}

impl<'a, S: Source<'a>> Iterator for Items<'a, S> {
    type Item = S::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<S::Item> {
        loop {
            if let Some(place) = self.places.next() {
                // SAFETY: `place` is in the mask that came with `page`, and comes up once. The
                // right to it was promised to `new`.
                return Some(unsafe { self.source.item(&self.page, place) });
            }
            let (page, mut mask) = self.next_page()?;
            self.page = self.source.page(page, &mut mask);
            self.places = mask.places();
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.source.narrowest().map_or(self.slots.len, |presence| presence.len())))
    }

    #[inline(always)]
    fn fold<A, F: FnMut(A, S::Item) -> A>(self, first: A, visit: F) -> A {
        self.isa.run(
            #[inline(always)]
            move || {
                // Moved to locals, which the optimiser can keep in registers.
                let (mut items, mut visit, mut folded) = (self, visit, first);
                for place in items.places.clone() {
                    // SAFETY: as in `next`.
                    folded = visit(folded, unsafe { items.source.item(&items.page, place) });
                }
                while let Some((page, mask)) = items.next_page() {
                    // SAFETY: each page comes up once, and the right was promised to `new`.
                    folded = unsafe { sweep(&items.source, page, mask, folded, &mut visit) };
                }
                folded
            },
        )
    }
}

impl<'a, S: Source<'a>> FusedIterator for Items<'a, S> {}
