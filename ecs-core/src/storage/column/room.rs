//! Growing a column, and giving back what it no longer needs.

use super::{Bookmark, UntypedColumn};
use crate::storage::mask::PAGE;
use crate::storage::presence::Extent;
use crate::storage::sweep::decoy;
use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};

/// A column starts on a cache line, and with the usual sizes of cell so does each block. Vector
/// loads then do not straddle two.
const CACHE_LINE: usize = 64;

/// A column grows fourfold up to this many cells, which spares it most copying, and then by half,
/// which spares memory.
const SMALL_COLUMN: usize = 64 * PAGE;

impl UntypedColumn {
    /// The allocation for `cells`. It asks only for the alignment of a cell, and has a cache line
    /// to spare, because allocators grow in place only at their natural alignment.
    fn layout(&self, cells: usize) -> Layout {
        let size = cells.checked_mul(self.cell.size());
        size.and_then(|size| size.checked_add(if size == 0 { 0 } else { CACHE_LINE }))
            .and_then(|size| Layout::from_size_align(size, self.cell.align()).ok())
            .expect("a column outgrew the address space")
    }

    /// Makes room for `values` more values on fresh pages.
    pub(crate) fn reserve(&mut self, values: usize) {
        let more = values.div_ceil(PAGE).saturating_mul(PAGE);
        if self.presence.cells().saturating_add(more) > self.capacity {
            self.tidy();
            self.reserve_cells(more);
        }
    }

    /// Gives `page` a whole block, with the values of any short one that it has.
    #[inline(never)]
    pub(super) fn open(&mut self, page: u32) -> Extent {
        self.recent = Bookmark::NONE;
        self.presence.cut_last_short();
        self.reserve(PAGE);
        let (old, new) = (self.presence.extent(page), self.presence.add_block(page));
        if let Some(Extent { first, room, .. }) = old {
            let bytes = room * self.cell.size();
            // SAFETY: these are two blocks of the column, and the marks have gone to the new one.
            unsafe { ptr::copy_nonoverlapping(self.place(first), self.place(new.first), bytes) };
        }
        new
    }

    /// Makes room for `more` further cells, and leaves the blocks as they are.
    pub(super) fn reserve_cells(&mut self, more: usize) {
        let needed = self.presence.cells().saturating_add(more);
        if needed > self.capacity {
            let (fourfold, by_half) = (self.capacity.saturating_mul(4), self.capacity / 2 * 3);
            let capacity = needed.max(fourfold.min(SMALL_COLUMN)).max(by_half);
            self.reallocate(capacity);
            self.presence.reserve(capacity);
        }
    }

    /// `capacity` is at least the number of cells.
    fn reallocate(&mut self, capacity: usize) {
        let (old, new) = (self.layout(self.capacity), self.layout(capacity));
        self.recent = Bookmark::NONE;
        if new.size() != 0 {
            // SAFETY: the new size is not zero and forms a layout. If the old size is not zero, the
            // allocation was made with `old`. Both paddings are less than the spare cache line, and
            // are multiples of the cell's alignment or zero.
            unsafe {
                let base = match old.size() {
                    0 => alloc::alloc(new),
                    _ => alloc::realloc(self.data.as_ptr().sub(self.padding), old, new.size()),
                };
                let base = NonNull::new(base).unwrap_or_else(|| alloc::handle_alloc_error(new));
                let padding = base.addr().get().wrapping_neg() % CACHE_LINE;
                if padding != self.padding {
                    let used = self.presence.cells() * self.cell.size();
                    base.add(self.padding).copy_to(base.add(padding), used);
                }
                (self.data, self.padding) = (base.add(padding), padding);
            }
        } else if old.size() != 0 {
            // SAFETY: the allocation was made with `old`, and is not used again.
            unsafe { alloc::dealloc(self.data.as_ptr().sub(self.padding), old) };
            (self.data, self.padding) = (decoy(self.cell), 0);
        }
        self.capacity = capacity;
    }

    /// Frees the cells of a column that is being dropped, without dropping any value.
    pub(super) fn free(&mut self) {
        self.presence = Default::default();
        self.reallocate(0);
    }

    /// Lets other pages have the blocks that are empty, if there may be many. Passes then skip them.
    #[inline(always)]
    pub(crate) fn tidy(&mut self) {
        if self.presence.is_littered() {
            self.close_up();
        }
    }

    #[cold]
    fn close_up(&mut self) {
        let (data, size) = (self.data.as_ptr(), self.cell.size());
        self.recent = Bookmark::NONE;
        self.presence.close_up(|from, to, cells| {
            // SAFETY: both stretches are inside the column. No other block's values are still in the
            // second, and the marks of the first go with its bytes.
            unsafe { ptr::copy(data.add(from * size), data.add(to * size), cells * size) }
        });
    }

    /// Gives back all memory but that of the blocks which have values. Indexes are built anew.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.close_up();
        self.reallocate(self.presence.cells());
        self.presence.shrink_to_fit();
        self.shadow = None;
        self.tracking = self.tracking.take().map(|_| Box::default());
    }
}
