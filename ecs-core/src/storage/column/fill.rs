//! Writing a run of new entities to several columns at once.

use super::{Bookmark, CellPtr, UntypedColumn};
use crate::storage::mask::{Mask, PAGE, slot_at, split};
use crate::storage::value::Stored;
use std::any::TypeId;
use std::ptr;

/// A filler serves bundles of up to this many parts.
pub(crate) const MOST_PARTS: usize = 24;

/// The block of one column.
#[derive(Clone, Copy)]
struct Cursor {
    /// The column's type, or `None` for a cursor that is not in use.
    ty: Option<TypeId>,
    index: u32,
    /// The block's first cell, and where its bits start.
    block: *mut u8,
    word: usize,
}

/// Appends values to columns from one slot on, and marks them all at once when it is dropped.
///
/// The cursor for a part is chosen by the part's place in its bundle, which is a constant once the
/// bundle's code is inlined. What is left of a write is the store itself.
pub(crate) struct Filler<'a> {
    columns: &'a mut [UntypedColumn],
    cursors: [Cursor; MOST_PARTS],
    parts: usize,
    page: u32,
    /// The places that have been written at every cursor.
    start: usize,
    end: usize,
    /// The places from this on have no cell at some cursor.
    limit: usize,
}

impl<'a> Filler<'a> {
    /// Starts at `slot`. A value that is already there would be leaked.
    #[inline]
    pub(crate) fn new(columns: &'a mut [UntypedColumn], slot: u32) -> Self {
        let cursors = [Cursor { ty: None, index: 0, block: ptr::null_mut(), word: 0 }; MOST_PARTS];
        let (page, start) = split(slot);
        Self { columns, cursors, parts: 0, page, start, end: start, limit: PAGE }
    }

    /// Adds the cursor for the next part, before any is written. Returns whether the column is new
    /// to the page.
    pub(crate) fn add(&mut self, index: u32) -> bool {
        assert!(self.count() == 0);
        let (column, mut opened) = (&mut self.columns[index as usize], false);
        // A column that has a cursor has its block, so this moves no cursor's cells.
        let slot = slot_at(self.page, self.start);
        let Bookmark { cells: block, word, room, .. } = column.visit(slot, || opened = true);
        self.limit = self.limit.min(room as usize);
        self.cursors[self.parts] = Cursor { ty: Some(column.ty.id), index, block, word };
        self.parts += 1;
        opened
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.end - self.start
    }

    /// How many more can be appended.
    #[inline]
    pub(crate) fn room(&self) -> usize {
        self.limit - self.end
    }

    /// Appends `first`, then up to `more` bundles from `next`, each with `unpack`. Their parts are
    /// those that were added, in that order. Returns whether `next` ran out.
    #[inline(always)]
    pub(crate) fn fill<B>(
        &mut self,
        first: B,
        more: usize,
        mut next: impl FnMut() -> Option<B>,
        unpack: impl Fn(B, &mut Row<'_>),
    ) -> bool {
        /// Keeps the end in a register, and hands it back also after a panic.
        struct End<'f>(usize, &'f mut usize);

        impl Drop for End<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                *self.1 = self.0;
            }
        }

        // Copies that no store can alias, so that the checks move out of the loop.
        let Self { cursors, parts, end: start, limit, .. } = *self;
        assert!(more < limit - start);
        let mut end = End(start, &mut self.end);
        let row = |place| Row { cursors: &cursors, part: 0, place };
        end.0 = row(start).write_all(first, &unpack, parts);
        for place in start + 1..start + 1 + more {
            let Some(bundle) = next() else { return true };
            end.0 = row(place).write_all(bundle, &unpack, parts);
        }
        false
    }
}

/// Writes one entity at a filler's cursors.
pub(crate) struct Row<'f> {
    cursors: &'f [Cursor; MOST_PARTS],
    part: usize,
    /// Below the filler's limit.
    place: usize,
}

impl Row<'_> {
    /// Returns the next place, once all `parts` cursors have been written at.
    #[inline(always)]
    fn write_all<B>(mut self, bundle: B, unpack: &impl Fn(B, &mut Row<'_>), parts: usize) -> usize {
        unpack(bundle, &mut self);
        assert!(self.part == parts);
        self.place + 1
    }

    /// Writes the next part.
    #[inline(always)]
    pub(crate) fn write<T: Stored>(&mut self, value: T) {
        let cursor = self.cursors[self.part];
        assert!(cursor.ty == Some(const { TypeId::of::<T>() }));
        // SAFETY: the cursor is at a block of a column of `T`, which has a cell for each place below
        // the filler's limit.
        unsafe { CellPtr::<T>(cursor.block.cast()).add(self.place).write(value) };
        self.part += 1;
    }
}

impl Drop for Filler<'_> {
    fn drop(&mut self) {
        let count = self.count();
        let written = Mask::run(self.start, count);
        for cursor in &self.cursors[..self.parts] {
            let column = &mut self.columns[cursor.index as usize];
            column.presence.occupy_all(cursor.word, written, count);
            column.touch_page(self.page, written);
        }
    }
}
