//! The loop over a source's items, and the choice of instructions that it runs with.
#![allow(unsafe_code)]

use super::mask::{Mask, PAGE, Places, WORDS, split};
use super::slot_set::{SlotSet, leave_out};
use super::slots::Slots;
use super::source::Source;
use std::alloc::Layout;
use std::iter::FusedIterator;
use std::mem::MaybeUninit;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicU8, Ordering};

/// A page whose runs are shorter than this on average is walked bit by bit, not run by run.
const SHORTEST_RUN: usize = 20;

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
            DECOY.0.iter().step_by(4096).for_each(|byte| byte.store(0, Ordering::Relaxed));
            return Self { wide: true };
        }
        Self::BASELINE
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn is_wide(self) -> bool {
        self.wide
    }

    /// Runs a copy of `work`, and of all that is inlined into it, compiled for this set.
    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.run_on(
            [&mut [], &mut [], &mut []],
            #[inline(always)]
            |_| work(),
        )
    }

    /// As `run`. The `columns` reach `work` through `&mut` parameters of a function that is not
    /// inlined, which is how the optimiser learns that writing to them changes nothing else.
    #[inline(always)]
    fn run_on<R>(self, [a, b, c]: [&mut Bytes; 3], work: impl FnOnce([*mut u8; 3]) -> R) -> R {
        macro_rules! kernel {
            ($(#[$attribute:meta])* $name:ident) => {
                $(#[$attribute])*
                fn $name<R>(a: &mut Bytes, b: &mut Bytes, c: &mut Bytes, work: impl FnOnce([*mut u8; 3]) -> R) -> R {
                    work([a.as_mut_ptr().cast(), b.as_mut_ptr().cast(), c.as_mut_ptr().cast()])
                }
            };
        }
        kernel!(
            #[inline(never)]
            baseline
        );
        #[cfg(target_arch = "x86_64")]
        kernel!(
            #[inline(never)]
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            wide
        );

        match self.wide {
            // SAFETY: `wide` is set only by `detect`, which saw these features.
            #[cfg(target_arch = "x86_64")]
            true => unsafe { wide(a, b, c, work) },
            _ => baseline(a, b, c, work),
        }
    }
}

type Bytes = [MaybeUninit<u8>];

#[repr(align(4096))]
struct Decoy([AtomicU8; PAGE * 64]);

/// `detect` has the system map it.
static DECOY: Decoy = Decoy([const { AtomicU8::new(0) }; PAGE * 64]);

/// An address for a column of `cell` that has no memory. A vectorised loop over an optional type aims
/// masked loads at it. They read nothing, but take ten times as long where no memory is mapped.
pub(super) fn decoy(cell: Layout) -> NonNull<u8> {
    if cell.align() <= align_of::<Decoy>() {
        NonNull::from(&DECOY).cast()
    } else {
        cell.dangling_ptr()
    }
}

/// Starts to load the memory at `address`, which need not be valid, into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: every x86-64 processor has the instruction, and it cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    let _ = address;
}

/// Folds `visit` over the places of `mask`, each once, in order.
///
/// It hands over places and not items, since an unoptimised build stalls on copying those.
#[inline(always)]
pub(crate) fn sweep<A>(mask: Mask, mut folded: A, mut visit: impl FnMut(A, usize) -> A) -> A {
    let (mut run, later) = match mask.filled_from_start() {
        Some(end) => (0..end, None),
        None if mask.runs() * SHORTEST_RUN <= mask.count() => (0..0, Some(mask)),
        None => {
            for word in 0..WORDS {
                let mut bits = mask.0[word];
                while bits != 0 {
                    let place = word * 64 + bits.trailing_zeros() as usize;
                    bits &= bits - 1;
                    folded = visit(folded, place);
                }
            }
            return folded;
        }
    };
    loop {
        let mut place = run.start;
        while place < run.end {
            folded = visit(folded, place);
            place += 1;
        }
        match later {
            Some(mask) if run.end < PAGE => run = mask.run_from(run.end),
            _ => return folded,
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
    /// The pages of a set of further ones.
    hidden: &'a [Mask],
    page: S::Page,
    places: Places,
    /// Whether `next` has opened a page.
    started: bool,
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
            hidden: &[],
            page: source.page(0, &mut { Mask::EMPTY }),
            places: Mask::EMPTY.places(),
            started: false,
        }
    }

    /// Leaves out the slots of `set` too.
    #[inline(always)]
    pub(crate) fn without(self, set: &'a SlotSet) -> Self {
        Self { hidden: set.pages(), ..self }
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
        leave_out(self.hidden, page, &mut mask);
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
            self.started = true;
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.source.narrowest().map_or(self.slots.len, |presence| presence.len())))
    }

    #[inline(always)]
    fn fold<A, F: FnMut(A, S::Item) -> A>(mut self, mut folded: A, mut visit: F) -> A {
        if self.started {
            // Items that are already out rule out borrowing whole columns.
            for item in self {
                folded = visit(folded, item);
            }
            return folded;
        }
        let mut columns: [&mut Bytes; 3] = [&mut [], &mut [], &mut []];
        let mut spare = columns.iter_mut();
        // SAFETY: the pointers are left as they are. The iterator has the right to every item of a
        // column that it writes, and has given none out, so it may borrow all the column's cells.
        unsafe {
            self.source.rebase(&mut |start, size| {
                if let Some(column) = spare.next() {
                    *column = std::slice::from_raw_parts_mut(start.cast(), size);
                }
            });
        }
        self.isa.run_on(
            columns,
            #[inline(always)]
            move |[a, b, c]| {
                // Moved to locals, which the optimiser can keep in registers.
                let (mut items, mut visit, mut folded) = (self, visit, folded);
                let (mut a, mut b, mut c) = (Some(a), Some(b), Some(c));
                // SAFETY: these are the same columns, in the same order.
                unsafe {
                    items.source.rebase(&mut |start, _| {
                        (*start, a, b, c) = (a.unwrap_or(*start), b, c, None)
                    })
                };
                while let Some((page, mut mask)) = items.next_page() {
                    let page = items.source.page(page, &mut mask);
                    folded = sweep(
                        mask,
                        folded,
                        // SAFETY: `place` is in the mask that came with `page`. Each page and each of its
                        // places comes up once, and the right was promised to `new`.
                        #[inline(always)]
                        |folded, place| visit(folded, unsafe { items.source.item(&page, place) }),
                    );
                }
                folded
            },
        )
    }
}

impl<'a, S: Source<'a>> FusedIterator for Items<'a, S> {}
