//! Writing a run of new entities to several columns at once.

use super::{Bookmark, CellPtr, Cells, Column};
use crate::storage::mask::{Mask, PAGE, split};
use crate::world::bundle::{Bundle, Sink};
use crate::world::schema::{Columns, Listed, Schema, column_mut};
use std::marker::PhantomData;
use std::ptr;

/// A filler serves bundles of up to this many parts.
pub(crate) const MOST_PARTS: usize = 24;

#[derive(Clone, Copy)]
struct Cursor {
    /// Which column it is in. No two types have the same offset.
    offset: usize,
    /// The first cell of the page's block, and where its bits start.
    block: *mut u8,
    word: usize,
}

/// Appends values to columns from one slot on, and marks them all at once when it is dropped.
///
/// The cursor for a part is chosen by the part's place in its bundle, which is a constant once the
/// bundle's code is inlined. What is left of a write is the store itself.
pub(crate) struct Filler<'a, W: Schema> {
    columns: *mut W::Fields<Columns>,
    cursors: [Cursor; MOST_PARTS],
    parts: usize,
    page: u32,
    /// The places that have been written at every cursor.
    start: usize,
    end: usize,
    borrow: PhantomData<&'a mut W::Fields<Columns>>,
}

impl<'a, W: Schema> Filler<'a, W> {
    /// Starts at `slot`. A value that is already there would be leaked.
    #[inline]
    pub(crate) fn new(columns: &'a mut W::Fields<Columns>, slot: u32) -> Self {
        let cursors = [Cursor { offset: usize::MAX, block: ptr::null_mut(), word: 0 }; MOST_PARTS];
        let (page, start) = split(slot);
        Self { columns, cursors, parts: 0, page, start, end: start, borrow: PhantomData }
    }

    /// Adds the cursor for the next part, before any is written. Calls `opened` if the column is new
    /// to the page.
    #[inline]
    pub(crate) fn add<T: Listed<W>>(&mut self, opened: impl FnOnce()) {
        assert!(self.count() == 0);
        // SAFETY: the filler has the columns to itself, and holds no other reference to them.
        let column: &mut Column<T> = column_mut::<W, T>(unsafe { &mut *self.columns });
        // A column that has a cursor has its block, so this moves no cursor's cells.
        let Bookmark { cells: block, word, .. } = column.cells.visit(self.page, opened);
        self.cursors[self.parts] = Cursor { offset: T::OFFSET, block, word };
        self.parts += 1;
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.end - self.start
    }

    /// Appends `first`, then up to `more` bundles from `next`. Their parts are those that were
    /// added, in that order. Returns whether `next` ran out.
    #[inline(always)]
    pub(crate) fn fill<B: Bundle<W>>(
        &mut self,
        first: B,
        more: usize,
        mut next: impl FnMut() -> Option<B>,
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
        let Self { columns, cursors, parts, end: start, .. } = *self;
        assert!(more < PAGE - start);
        let mut end = End(start, &mut self.end);
        let write = |place| Write { columns, cursors: &cursors, part: 0, place };
        end.0 = write(start).bundle(first, parts);
        for place in start + 1..start + 1 + more {
            let Some(bundle) = next() else { return true };
            end.0 = write(place).bundle(bundle, parts);
        }
        false
    }
}

/// Writes one entity at a filler's cursors.
struct Write<'f, W: Schema> {
    columns: *mut W::Fields<Columns>,
    cursors: &'f [Cursor; MOST_PARTS],
    part: usize,
    /// Below `PAGE`.
    place: usize,
}

impl<W: Schema> Write<'_, W> {
    /// Returns the next place, once all `parts` cursors have been written at.
    #[inline(always)]
    fn bundle(mut self, bundle: impl Bundle<W>, parts: usize) -> usize {
        bundle.unpack(&mut self);
        assert!(self.part == parts);
        self.place + 1
    }
}

impl<W: Schema> Sink<W> for Write<'_, W> {
    #[inline(always)]
    fn part<T: Listed<W>>(&mut self, value: T) {
        // SAFETY: as in `Filler::add`. This proves that `T::OFFSET` is the place of a `Column<T>`.
        column_mut::<W, T>(unsafe { &mut *self.columns });
        let cursor = self.cursors[self.part];
        assert!(cursor.offset == T::OFFSET);
        // SAFETY: the cursor is at a block of the column of `T`, and `place` is inside a block.
        unsafe { CellPtr::<T>(cursor.block.cast()).add(self.place).write(value) };
        self.part += 1;
    }
}

impl<W: Schema> Drop for Filler<'_, W> {
    fn drop(&mut self) {
        let written = Mask::run(self.start, self.count());
        for cursor in &self.cursors[..self.parts] {
            // SAFETY: `add` found a column at this offset, and a column starts with its cells.
            let cells = unsafe { &mut *self.columns.byte_add(cursor.offset).cast::<Cells>() };
            cells.presence.occupy_all(cursor.word, written, self.count());
        }
    }
}
