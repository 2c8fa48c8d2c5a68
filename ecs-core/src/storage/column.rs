//! The values of one type.
#![allow(unsafe_code)]

mod copy;
pub(crate) mod fill;

use super::mask::{PAGE, slot_at, split};
use super::presence::Presence;
use super::sweep::prefetch;
use crate::marked::Marked;
use std::alloc::{self, Layout};
use std::marker::PhantomData;
use std::mem;
use std::ptr::{self, NonNull};

/// Blocks start on a cache line, so that vector loads do not straddle two.
const CACHE_LINE: usize = 64;

/// A column grows fourfold up to this many blocks, which spares it most copying, and then by half,
/// which spares memory.
const SMALL_COLUMN: usize = 64;

/// A type that a column can hold.
pub trait Stored: 'static {
    /// Whether a cell holds a `Box<Self>` rather than the value, so that empty cells are small.
    const BOXED: bool;
}

impl<T: Marked> Stored for T {
    const BOXED: bool = T::FACTS.boxed;
}

/// The way to the block of one page.
#[derive(Clone, Copy)]
struct Bookmark {
    page: u32,
    /// Where the block's bits start.
    word: usize,
    /// The block's first cell.
    cells: *mut u8,
}

impl Bookmark {
    /// No slot is on this page.
    const NONE: Self = Self { page: u32::MAX, word: 0, cells: ptr::null_mut() };
}

/// The part of a column that is the same for every type, so that it is compiled once.
///
/// Invariants: `data` has room for `capacity` blocks of `cell`, `capacity` is at least the number
/// of blocks in `presence`, each cell that `presence` marks holds a value that `drop` can drop, and
/// `recent` is either `NONE` or agrees with `data` and `presence`.
pub(crate) struct Cells {
    presence: Presence,
    /// The page that was last added to. Spawns come in runs on a page.
    recent: Bookmark,
    data: NonNull<u8>,
    /// How far into its allocation `data` is.
    padding: usize,
    capacity: usize,
    cell: Layout,
    drop: Option<unsafe fn(*mut u8)>,
}

// SAFETY: `Cells` owns its values, and `Column::new` accepts only types that are `Send`.
unsafe impl Send for Cells {}
// SAFETY: as above, for `Sync`.
unsafe impl Sync for Cells {}

impl Cells {
    fn new(cell: Layout, drop: Option<unsafe fn(*mut u8)>) -> Self {
        Self {
            presence: Presence::default(),
            recent: Bookmark::NONE,
            data: cell.dangling_ptr(),
            padding: 0,
            capacity: 0,
            cell,
            drop,
        }
    }

    #[inline]
    pub(crate) fn presence(&self) -> &Presence {
        &self.presence
    }

    /// The allocation for `blocks`. It asks only for the alignment of a cell, and has a cache line
    /// to spare, because allocators grow in place only at their natural alignment.
    fn layout(&self, blocks: usize) -> Layout {
        let size = blocks.checked_mul(PAGE).and_then(|cells| cells.checked_mul(self.cell.size()));
        size.and_then(|size| size.checked_add(if size == 0 { 0 } else { CACHE_LINE }))
            .and_then(|size| Layout::from_size_align(size, self.cell.align()).ok())
            .expect("a column outgrew the address space")
    }

    /// Makes room for `more` further blocks.
    fn reserve(&mut self, more: usize) {
        let needed = self.presence.blocks().saturating_add(more);
        if needed <= self.capacity {
            return;
        }
        let (fourfold, by_half) = (self.capacity.saturating_mul(4), self.capacity / 2 * 3);
        let capacity = needed.max(fourfold.min(SMALL_COLUMN)).max(by_half);
        let (old, new) = (self.layout(self.capacity), self.layout(capacity));
        self.presence.reserve(capacity);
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
                    let used = self.presence.blocks() * PAGE * self.cell.size();
                    base.add(self.padding).copy_to(base.add(padding), used);
                }
                (self.data, self.padding) = (base.add(padding), padding);
            }
        }
        self.capacity = capacity;
    }

    /// The block of `page`, which is a slot's. If there is none yet, adds one and calls `opened`.
    #[inline(always)]
    fn visit(&mut self, page: u32, opened: impl FnOnce()) -> Bookmark {
        if self.recent.page != page && self.turn_to(page) {
            opened();
        }
        self.recent
    }

    /// Puts the bookmark on `page`. Returns whether that took a new block.
    #[cold]
    #[inline(never)]
    fn turn_to(&mut self, page: u32) -> bool {
        let found = self.presence.block(page).map(|(first, _)| first);
        let first = found.unwrap_or_else(|| self.open(page));
        let cells = self.data.as_ptr().wrapping_add(first * self.cell.size());
        self.recent = Bookmark { page, word: first / 64, cells };
        found.is_none()
    }

    #[inline(never)]
    fn open(&mut self, page: u32) -> usize {
        self.reserve(1);
        self.presence.add_block(page)
    }

    /// Starts to load the cells of `slots`, a word of bits whose first is `base`.
    #[inline]
    pub(crate) fn prefetch(&self, base: u32, mut slots: u64) {
        let Some(first) = self.presence.cell_for(base) else { return };
        while slots != 0 && self.cell.size() != 0 {
            let cell = first + slots.trailing_zeros() as usize;
            prefetch(self.data.as_ptr().wrapping_add(cell.wrapping_mul(self.cell.size())));
            slots &= slots - 1;
        }
    }

    /// Takes over the marks of `source`, for which there are room and values.
    fn copy_marks(&mut self, source: &Presence) {
        self.recent = Bookmark::NONE;
        self.presence.copy(source);
    }

    /// Drops `slot`'s value, if it has one.
    #[inline]
    pub(crate) fn discard(&mut self, slot: u32) {
        if let (Some(cell), Some(drop)) = (self.presence.vacate(slot), self.drop) {
            // SAFETY: the cell was marked, so it holds a value. It is unmarked now, so a panic in
            // the destructor cannot lead to a second drop.
            unsafe { drop(self.data.as_ptr().add(cell * self.cell.size())) }
        }
    }

    fn clear(&mut self) {
        for at in 0..self.presence.pages().len() {
            let page = self.presence.pages()[at];
            for place in self.presence.mask(page).places() {
                self.discard(slot_at(page, place));
            }
        }
    }
}

impl Drop for Cells {
    fn drop(&mut self) {
        /// Finishes the job even if a destructor panics.
        struct Finish<'a>(&'a mut Cells);

        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                if self.0.drop.is_some() && self.0.presence.len() != 0 {
                    self.0.clear();
                }
                let layout = self.0.layout(self.0.capacity);
                if layout.size() != 0 {
                    // SAFETY: the allocation was made with this layout and is not used again.
                    unsafe { alloc::dealloc(self.0.data.as_ptr().sub(self.0.padding), layout) }
                }
            }
        }

        let finish = Finish(self);
        if finish.0.drop.is_some() {
            finish.0.clear();
        }
    }
}

/// The values of `T`, by slot.
///
/// It has no public methods: code that a macro generates, or that imitates one, can hold a column
/// but cannot look inside.
#[repr(C)]
pub struct Column<T> {
    /// Holds `Box<T>` if `T::BOXED`, otherwise `T`.
    cells: Cells,
    /// Copies of values that are being written, for a Behavior that peeks at what it writes.
    shadow: Option<Box<Column<T>>>,
    values: PhantomData<fn(T) -> T>,
}

impl<T> Column<T> {
    #[inline]
    pub(crate) fn presence(&self) -> &Presence {
        &self.cells.presence
    }

    #[inline]
    pub(crate) fn shadow(&self) -> Option<&Self> {
        self.shadow.as_deref()
    }

    /// Drops every value, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        if self.presence().len() != 0 {
            self.cells.clear();
        }
    }

    /// Drops `slot`'s value, if it has one.
    #[inline]
    pub(crate) fn discard(&mut self, slot: u32) {
        self.cells.discard(slot);
    }

    /// Makes room for `values` more values on fresh pages.
    pub(crate) fn reserve(&mut self, values: usize) {
        self.cells.reserve(values.div_ceil(PAGE));
    }
}

impl<T: Stored + Send + Sync> Column<T> {
    pub(crate) fn new() -> Self {
        fn cells<C>() -> Cells {
            /// # Safety
            /// `cell` holds a `C` that is not used again.
            unsafe fn drop_cell<C>(cell: *mut u8) {
                // SAFETY: the caller's promise.
                unsafe { cell.cast::<C>().drop_in_place() }
            }
            Cells::new(Layout::new::<C>(), mem::needs_drop::<C>().then_some(drop_cell::<C> as _))
        }
        let cells = if T::BOXED { cells::<Box<T>>() } else { cells::<T>() };
        Self { cells, shadow: None, values: PhantomData }
    }

    /// The place of the shadow, which is made when first needed.
    pub(crate) fn shadow_mut(&mut self) -> &mut Option<Box<Self>> {
        &mut self.shadow
    }
}

impl<T: Stored> Column<T> {
    /// A pointer to the first cell.
    #[inline]
    pub(super) fn start(&self) -> CellPtr<T> {
        CellPtr(self.cells.data.as_ptr().cast())
    }

    /// Starts to load `slot`'s cell.
    #[inline(always)]
    pub(super) fn prefetch(&self, slot: u32) {
        if size_of::<T>() != 0
            && !T::BOXED
            && let Some(cell) = self.presence().cell_for(slot)
        {
            prefetch(self.start().0.wrapping_add(cell));
        }
    }

    /// A pointer to `slot`'s value.
    #[inline]
    pub(super) fn find(&self, slot: u32) -> Option<*mut T> {
        let start = self.start();
        let cell = self.presence().cell(slot)?;
        // SAFETY: the cell is marked.
        Some(unsafe { start.add(cell).value() })
    }

    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        // SAFETY: the pointer is to a value that this column owns.
        self.find(slot).map(|value| unsafe { &*value })
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        // SAFETY: the pointer is to a value that this column owns, and `self` is exclusive.
        self.find(slot).map(|value| unsafe { &mut *value })
    }

    /// Stores `value` and returns the one it replaces. Calls `opened` first if this is the
    /// column's first value on that page.
    #[inline]
    pub(crate) fn insert(&mut self, slot: u32, value: T, opened: impl FnOnce()) -> Option<T> {
        let (page, place) = split(slot);
        let Bookmark { word, cells, .. } = self.cells.visit(page, opened);
        // SAFETY: the cell is inside a block. It is read only if it is marked.
        unsafe {
            let cell = CellPtr::<T>(cells.cast()).add(place);
            if self.cells.presence.is_occupied(word, place) {
                return Some(ptr::replace(cell.value(), value));
            }
            self.cells.presence.occupy(word, place);
            cell.write(value);
        }
        None
    }

    /// As `insert`, for a slot that has no value. Only a forged bundle can break that, and then
    /// plain data is counted twice.
    #[inline(always)]
    pub(crate) fn insert_new(&mut self, slot: u32, value: T, opened: impl FnOnce()) {
        if const { T::BOXED || mem::needs_drop::<T>() } {
            return drop(self.insert(slot, value, opened));
        }
        let (page, place) = split(slot);
        let Bookmark { word, cells, .. } = self.cells.visit(page, opened);
        self.cells.presence.occupy(word, place);
        // SAFETY: the cell is inside a block, and is written before anything can see its mark.
        unsafe { CellPtr::<T>(cells.cast()).add(place).write(value) };
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: u32) -> Option<T> {
        let cell = self.cells.presence.vacate(slot)?;
        // SAFETY: the cell was marked and no longer is, so its value is moved out once.
        Some(unsafe { self.start().add(cell).read() })
    }
}

/// A pointer to a cell of a `Column<T>`.
pub struct CellPtr<T>(pub(super) *mut T);

impl<T> Clone for CellPtr<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for CellPtr<T> {}

impl<T: Stored> CellPtr<T> {
    /// # Safety
    /// The result is inside the column, or `cells` is zero.
    #[inline(always)]
    pub(super) unsafe fn add(self, cells: usize) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe {
            if T::BOXED { self.0.cast::<*mut T>().add(cells).cast() } else { self.0.add(cells) }
        })
    }

    /// # Safety
    /// The cell holds a value.
    #[inline(always)]
    pub(super) unsafe fn value(self) -> *mut T {
        // SAFETY: a boxed cell holds the pointer that `write` took from its box.
        if T::BOXED { unsafe { *self.0.cast::<*mut T>() } } else { self.0 }
    }

    /// # Safety
    /// The cell is inside the column, and nothing else refers to it.
    #[inline]
    unsafe fn write(self, value: T) {
        // SAFETY: the caller's promise. `Box<T>` and `*mut T` have the same layout.
        unsafe {
            if T::BOXED {
                self.0.cast::<*mut T>().write(Box::into_raw(Box::new(value)));
            } else {
                self.0.write(value);
            }
        }
    }

    /// # Safety
    /// The cell holds a value that is not used again.
    #[inline]
    unsafe fn read(self) -> T {
        // SAFETY: the caller's promise.
        unsafe { if T::BOXED { *Box::from_raw(self.value()) } else { self.0.read() } }
    }
}
