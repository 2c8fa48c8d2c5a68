//! Cloning the values of one column into another, in the memory that it has.

use super::{Bookmark, UntypedColumn};
use crate::storage::mask::{Mask, PAGE, slot_at};
use std::ptr;

/// Copying this many bytes of empty cells costs about as much as finding the next run of values.
const BYTES_PER_RUN: usize = 128;

impl UntypedColumn {
    /// Gives this column the values of `source`, which has its type. After a panic it holds some of
    /// each's.
    pub(crate) fn copy(&mut self, source: &Self) {
        let cells = source.presence.cells();
        if cells == 0 && self.presence.cells() == 0 {
            return;
        }
        self.ty.expect_same(source.ty);
        if self.tracking.is_some() {
            self.touch_all();
            let pages = source.presence.pages().iter();
            pages.for_each(|&page| self.touch_page(page, source.presence.mask(page)));
        }
        if self.owns_more {
            return self.clone_one_by_one(source);
        } else if source.presence.is_littered() {
            return self.copy_blocks_in_use(source);
        }
        self.reserve_cells(cells.saturating_sub(self.presence.cells()));
        // In a column with many holes, visiting the values moves fewer bytes.
        if source.ty.is_copy() && source.presence.len() >= cells / 4 {
            let bytes = cells * self.cell.size();
            // SAFETY: both columns have room for `cells`, in distinct allocations. The bytes of a
            // `Copy` value are a value, and the old ones need no drop. Cells without a value are
            // copied as the uninitialised bytes that they are.
            unsafe { ptr::copy_nonoverlapping(source.place(0), self.place(0), bytes) };
        } else {
            for (first, mask) in source.presence.each_block() {
                // SAFETY: this column has room for the block. What is overwritten needs no drop,
                // and is replaced by a value, so the old marks stay true if a clone panics. A `Copy`
                // type may get empty cells too, but cannot panic.
                unsafe { source.clone_block(first, mask, self.place(first)) };
            }
        }
        self.recent = Bookmark::NONE;
        self.presence.copy(&source.presence);
    }

    /// As `copy`, for cells that own nothing more.
    #[cold]
    fn copy_blocks_in_use(&mut self, source: &Self) {
        self.presence.copy(&Default::default());
        self.recent = Bookmark::NONE;
        self.reserve_cells(source.presence.cells_in_use());
        for page in source.presence.pages_in_use() {
            let (first, mask) = source.presence.block(page).expect("the page is in use");
            let Bookmark { word, cells, .. } = self.visit(slot_at(page, mask.last()), || ());
            // SAFETY: the mask is the block's, and `cells` are a new block of another column that reaches
            // its last place.
            unsafe { source.clone_block(first, mask, cells) };
            self.presence.occupy_all(word, mask, mask.count());
        }
    }

    /// Writes clones of the values at the places `mask` of the block at `first` to the same places
    /// of the block `to`. If the type is `Copy`, it may overwrite earlier places too.
    ///
    /// # Safety
    /// The cells own nothing more, those of `mask` are marked, and `to` is a block of another column
    /// of this type, with a cell for the last of them.
    #[inline]
    unsafe fn clone_block(&self, first: usize, mask: Mask, to: *mut u8) {
        if let Some(count) = mask.filled_from_start() {
            // SAFETY: the caller's promise.
            return unsafe { self.ty.clone_run(self.place(first), to, count) };
        }
        let size = self.cell.size();
        let bytes = (mask.last() + 1) * size;
        if self.ty.is_copy() && bytes <= mask.runs() * BYTES_PER_RUN {
            // SAFETY: the caller's promise.
            return unsafe { ptr::copy_nonoverlapping(self.place(first), to, bytes) };
        }
        for run in mask.each_run() {
            let from = self.place(first + run.start);
            // SAFETY: the caller's promise.
            unsafe { self.ty.clone_run(from, to.add(run.start * size), run.len()) };
        }
    }

    /// Leaves the values that both columns have in place, so that they reuse their own memory.
    fn clone_one_by_one(&mut self, source: &Self) {
        for at in 0..self.presence.pages().len() {
            let page = self.presence.pages()[at];
            let extra = self.presence.mask(page).and(source.presence.mask(page).not());
            extra.places().for_each(|place| self.discard(slot_at(page, place)));
        }
        self.tidy();
        self.reserve_cells(source.presence.cells_in_use().saturating_sub(self.presence.cells()));
        for slot in source.presence.slots() {
            let Some(value) = source.get(slot) else { continue };
            match self.presence.cell(slot) {
                // SAFETY: the cell is marked, the types are equal, and `self` is exclusive.
                Some(cell) => unsafe { source.ty.clone_over(value.first, self.value(cell)) },
                None => self.insert_clone(slot, value),
            }
        }
    }

    /// Becomes equal to `source`, which has its type, at `places` of `page`, and perhaps at others.
    pub(super) fn copy_places(&mut self, source: &Self, page: u32, places: Mask) {
        self.ty.expect_same(source.ty);
        let is_worth_a_block = self.ty.is_copy() && !self.owns_more && places.count() > PAGE / 16;
        if let Some((first, present)) = source.presence.block(page).filter(|_| is_worth_a_block) {
            let Bookmark { word, cells, .. } = self.visit(slot_at(page, present.last()), || ());
            // SAFETY: the mask is the block's, and `cells` are a block of another column that reaches
            // its last place. No mark is looked at before they have all been replaced.
            unsafe { source.clone_block(first, present, cells) };
            return self.presence.replace_block(word, present);
        }
        for slot in places.places().map(|place| slot_at(page, place)) {
            self.discard(slot);
            source.get(slot).into_iter().for_each(|value| self.insert_clone(slot, value));
        }
    }

    /// Makes the shadow hold clones of the values at `places` of each page, and nothing else. Each
    /// page comes up once.
    pub(crate) fn copy_to_shadow(&mut self, places: impl Iterator<Item = (u32, Mask)>) {
        let mut shadow = self.shadow.take().unwrap_or_else(|| Box::new(Self::untracked(self.ty)));
        // It is not empty if the last turn panicked.
        shadow.clear();
        for (page, wanted) in places {
            let Some((first, present)) = self.presence.block(page) else { continue };
            let mask = wanted.and(present);
            if self.owns_more {
                let slots = mask.places().map(|place| slot_at(page, place));
                for (slot, value) in slots.filter_map(|slot| Some((slot, self.get(slot)?))) {
                    shadow.insert_clone(slot, value);
                }
                continue;
            }
            let Bookmark { word, cells, .. } = shadow.visit(slot_at(page, mask.last()), || ());
            assert!(shadow.presence.mask(page) == Mask::EMPTY);
            // SAFETY: the mask is within this block's, and the shadow's block reaches its last place and
            // holds no value yet.
            unsafe { self.clone_block(first, mask, cells) };
            shadow.presence.occupy_all(word, mask, mask.count());
        }
        self.shadow = Some(shadow);
    }

    /// Drops the shadow's value of `slot`, or all its values.
    pub(crate) fn clear_shadow(&mut self, slot: Option<u32>) {
        match (&mut self.shadow, slot) {
            (Some(shadow), Some(slot)) => shadow.discard(slot),
            (Some(shadow), None) => shadow.clear(),
            (None, _) => {}
        }
    }
}
