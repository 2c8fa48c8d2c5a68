//! Writing a run of new entities to several columns at once.

use super::{CellPtr, Cells, Column};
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
    block: usize,
    /// The run's first cell.
    first: *mut u8,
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
    place: usize,
    /// How many cells have been written at every cursor.
    count: usize,
    borrow: PhantomData<&'a mut W::Fields<Columns>>,
}

impl<'a, W: Schema> Filler<'a, W> {
    /// Starts at `slot`. A value that is already there would be leaked.
    #[inline]
    pub(crate) fn new(columns: &'a mut W::Fields<Columns>, slot: u32) -> Self {
        let unused = Cursor { offset: usize::MAX, block: 0, first: ptr::null_mut() };
        let (page, place) = split(slot);
        Self {
            columns,
            cursors: [unused; MOST_PARTS],
            parts: 0,
            page,
            place,
            count: 0,
            borrow: PhantomData,
        }
    }

    /// Adds the cursor for the next part. Calls `opened` if the column is new to the page.
    #[inline]
    pub(crate) fn add<T: Listed<W>>(&mut self, opened: impl FnOnce()) {
        // SAFETY: the filler has the columns to itself, and holds no other reference to them.
        let column: &mut Column<T> = column_mut::<W, T>(unsafe { &mut *self.columns });
        // A column that has a cursor has its block, so this moves no cursor's cells.
        let block = column.cells.block_for(self.page, opened);
        // SAFETY: the cell is inside the block.
        let first = unsafe { column.start().add(block * PAGE + self.place).0.cast() };
        self.cursors[self.parts] = Cursor { offset: T::OFFSET, block, first };
        self.parts += 1;
    }

    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Appends the parts of `bundle`, which are those that were added, in that order.
    #[inline(always)]
    pub(crate) fn push(&mut self, bundle: impl Bundle<W>) {
        struct Write<'f, 'a, W: Schema>(&'f Filler<'a, W>, usize, usize);

        impl<W: Schema> Sink<W> for Write<'_, '_, W> {
            #[inline(always)]
            fn part<T: Listed<W>>(&mut self, value: T) {
                let Self(filler, part, count) = self;
                // SAFETY: as in `add`. This proves that `T::OFFSET` is the place of a `Column<T>`.
                column_mut::<W, T>(unsafe { &mut *filler.columns });
                let cursor = &filler.cursors[*part];
                assert!(cursor.offset == T::OFFSET);
                // SAFETY: the cursor is in the column of `T`, and `push` checked that the cell is
                // inside its block.
                unsafe { CellPtr::<T>(cursor.first.cast()).add(*count).write(value) };
                *part += 1;
            }
        }

        let count = self.count;
        assert!(self.place + count < PAGE);
        let mut write = Write(self, 0, count);
        bundle.unpack(&mut write);
        assert!(write.1 == self.parts);
        self.count = count + 1;
    }
}

impl<W: Schema> Drop for Filler<'_, W> {
    #[inline]
    fn drop(&mut self) {
        for cursor in &self.cursors[..self.parts] {
            // SAFETY: `add` found a column at this offset, and a column starts with its cells.
            let cells = unsafe { &mut *self.columns.byte_add(cursor.offset).cast::<Cells>() };
            cells.presence.mark_all(cursor.block, Mask::run(self.place, self.count));
        }
    }
}
