//! The values of one type.
#![allow(unsafe_code)]

mod copy;
pub(crate) mod fill;
mod room;
#[cfg(test)]
mod tests;
pub(crate) mod tracking;
mod typed;

pub(crate) use typed::{CellPtr, Column};

use super::mask::{slot_at, split};
use super::presence::{Extent, Presence};
use super::sweep::{decoy, prefetch};
use super::value::{ValueMut, ValueRef, ValueType};
use super::values::Values;
use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};
use tracking::Tracking;

/// The way to the block of one page.
#[derive(Clone, Copy)]
struct Bookmark {
    /// The page's first slot, and how many of its places have a cell.
    slot: u32,
    room: u32,
    /// Where the block's bits start.
    word: usize,
    /// The block's first cell.
    cells: *mut u8,
}

impl Bookmark {
    const NONE: Self = Self { slot: 0, room: 0, word: 0, cells: ptr::null_mut() };
}

/// The values of one type, by slot. [`Column`] is the same with the type known.
///
/// Invariants: `data` has room for `capacity` cells of `cell`, `capacity` is at least the number
/// of cells in `presence`, each cell that `presence` marks holds a value of `ty`, or if that is
/// boxed a pointer as a `Box` has it, `recent` is either `NONE` or agrees with `data` and
/// `presence`, and `shadow` and the snapshot in `tracking` are of the same type.
pub struct UntypedColumn {
    presence: Presence,
    /// The page that was last added to. Spawns come in runs on a page.
    recent: Bookmark,
    data: NonNull<u8>,
    /// How far into its allocation `data` is.
    padding: usize,
    capacity: usize,
    cell: Layout,
    ty: &'static ValueType,
    /// Whether a cell has anything to drop or to free.
    owns_more: bool,
    /// Whether it owns more or has `tracking`, so that a value cannot just be unmarked.
    is_fussy: bool,
    tracking: Option<Box<Tracking>>,
    /// Copies of values that are being written, for a Behavior that peeks at what it writes.
    shadow: Option<Box<UntypedColumn>>,
}

// SAFETY: it owns its values, and a `ValueType` is made only for a type that is `Send`.
unsafe impl Send for UntypedColumn {}
// SAFETY: as above, for `Sync`.
unsafe impl Sync for UntypedColumn {}

impl UntypedColumn {
    pub(crate) fn new(ty: &'static ValueType) -> Self {
        let mut column = Self::untracked(ty);
        column.tracking = ty.tracked.then(Box::default);
        column.is_fussy |= ty.tracked;
        column
    }

    fn untracked(ty: &'static ValueType) -> Self {
        let owns_more = ty.boxed || ty.drop.is_some();
        let cell = if ty.boxed { Layout::new::<*mut u8>() } else { ty.layout };
        Self {
            presence: Presence::default(),
            recent: Bookmark::NONE,
            data: decoy(cell),
            padding: 0,
            capacity: 0,
            cell,
            ty,
            owns_more,
            is_fussy: owns_more,
            tracking: None,
            shadow: None,
        }
    }

    #[inline]
    pub(crate) fn ty(&self) -> &'static ValueType {
        self.ty
    }

    #[inline]
    pub(crate) fn presence(&self) -> &Presence {
        &self.presence
    }

    /// About how many bytes it takes, apart from what its values own.
    pub(crate) fn weight(&self) -> usize {
        let boxes = if self.ty.boxed { self.weight_of_values() } else { 0 };
        size_of::<Self>() + self.capacity * self.cell.size() + self.presence.weight() + boxes
    }

    /// How many of those its values fill.
    pub(crate) fn weight_of_values(&self) -> usize {
        self.presence.len() * self.ty.layout.size()
    }

    /// The block of `slot`, with a cell for it. If its page had none, calls `opened`.
    #[inline(always)]
    fn visit(&mut self, slot: u32, opened: impl FnOnce()) -> Bookmark {
        if slot.wrapping_sub(self.recent.slot) >= self.recent.room && self.turn_to(slot) {
            opened();
        }
        self.recent
    }

    /// Puts the bookmark on a block with a cell for `slot`. Returns whether its page had none.
    #[cold]
    #[inline(never)]
    fn turn_to(&mut self, slot: u32) -> bool {
        let (page, place) = split(slot);
        let found = self.presence.extent(page);
        let Extent { word, first, room } =
            found.filter(|it| place < it.room).unwrap_or_else(|| self.open(page));
        let (slot, room, cells) = (slot_at(page, 0), room as u32, self.place(first));
        self.recent = Bookmark { slot, room, word, cells };
        found.is_none()
    }

    /// The place of the cell `cell`. It is inside the column if the cell is.
    #[inline(always)]
    fn place(&self, cell: usize) -> *mut u8 {
        self.data.as_ptr().wrapping_add(cell.wrapping_mul(self.cell.size()))
    }

    /// Starts to load the cell of `slot`.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slot: u32) {
        if let Some(cell) = self.presence.cell_for(slot) {
            prefetch(self.place(cell));
        }
    }

    /// Starts to load the cells of `slots`, a word of bits whose first is `base`.
    #[inline]
    pub(crate) fn prefetch_all(&self, base: u32, mut slots: u64) {
        let Some(first) = self.presence.cell_for(base) else { return };
        while slots != 0 && self.cell.size() != 0 {
            prefetch(self.place(first + slots.trailing_zeros() as usize));
            slots &= slots - 1;
        }
    }

    /// # Safety
    /// The cell `cell` holds a value.
    #[inline]
    unsafe fn value(&self, cell: usize) -> *mut u8 {
        let place = self.place(cell);
        // SAFETY: the caller's promise.
        if self.ty.boxed { unsafe { *place.cast::<*mut u8>() } } else { place }
    }

    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<ValueRef<'_>> {
        let cell = self.presence.cell(slot)?;
        // SAFETY: the cell is marked, and `self` stays borrowed.
        Some(unsafe { ValueRef::new(self.value(cell), 1, self.ty) })
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: u32) -> Option<ValueMut<'_>> {
        let cell = self.presence.cell(slot)?;
        self.touch(slot);
        // SAFETY: the cell is marked, and `self` stays borrowed exclusively.
        Some(unsafe { ValueMut::new(self.value(cell), self.ty) })
    }

    /// Calls `visit` with every value, in slot order, and with those that lie side by side at once.
    /// It is also given the slot of the first.
    pub(crate) fn for_each_run(&self, mut visit: impl FnMut(u32, ValueRef<'_>)) {
        for &page in self.presence.pages() {
            let Some((first, mask)) = self.presence.block(page) else { continue };
            // SAFETY: it is called for marked cells, which are adjacent values unless they are boxed.
            let mut run = |place, count| unsafe {
                visit(
                    slot_at(page, place),
                    ValueRef::new(self.value(first + place), count, self.ty),
                );
            };
            match self.ty.boxed {
                true => mask.places().for_each(|place| run(place, 1)),
                false => mask.each_run().for_each(|places| run(places.start, places.len())),
            }
        }
    }

    /// Gives `place` of the bookmarked block the value that `write` puts at the place that it is given.
    ///
    /// # Safety
    /// `place` is below the room of `recent` and has no value, and `write` puts a value of
    /// this type there, or panics.
    #[inline(always)]
    unsafe fn fill(&mut self, place: usize, write: impl FnOnce(*mut u8)) {
        let Bookmark { word, cells, .. } = self.recent;
        let cell = cells.wrapping_add(place * self.cell.size());
        if self.ty.boxed {
            // SAFETY: the cell is inside a block, and takes over the allocation.
            unsafe { cell.cast::<*mut u8>().write(Room::filled(self.ty.layout, write)) };
        } else {
            write(cell);
        }
        self.presence.occupy(word, place);
    }

    /// Moves the last of `values` to `slot`, and drops any that it replaces. Returns whether there
    /// was one. Calls `opened` first if this is the column's first value on that page.
    #[inline(always)]
    pub(crate) fn insert_last(
        &mut self,
        slot: u32,
        values: &mut Values,
        opened: impl FnOnce(),
    ) -> bool {
        let (place, ty) = (split(slot).1, self.ty);
        let Bookmark { word, .. } = self.visit(slot, opened);
        if self.presence.is_occupied(word, place) {
            self.replace_with_last(slot, values);
            return true;
        }
        ty.expect_same(values.ty());
        self.touch(slot);
        let value = values.forget_last();
        // SAFETY: the place is free, the type is right, and `values` no longer counts the value.
        unsafe { self.fill(place, move |to| ty.copy_bytes(value, to)) };
        false
    }

    #[inline(never)]
    fn replace_with_last(&mut self, slot: u32, values: &mut Values) {
        self.get_mut(slot).expect("the slot has a value").swap(values.last_mut());
        values.drop_last();
    }

    /// Gives `slot`, which has no value, a clone of `value`.
    #[inline]
    fn insert_clone(&mut self, slot: u32, value: ValueRef<'_>) {
        self.ty.expect_same(value.ty);
        let (place, Bookmark { word, .. }) = (split(slot).1, self.visit(slot, || ()));
        assert!(!self.presence.is_occupied(word, place));
        // SAFETY: the place is free, the type is right, and `value` cannot be a borrow of this column.
        unsafe { self.fill(place, move |to| value.ty.clone_one(value.first, to)) }
    }

    /// Moves the value of `slot`, which has one, to the end of `values`.
    pub(crate) fn remove_into(&mut self, slot: u32, values: &mut Values) {
        self.ty.expect_same(values.ty());
        self.touch(slot);
        // SAFETY: the type is right. The cell was marked and no longer is, so its value is moved
        // out once, and its box freed once.
        unsafe {
            values.push_with(|to| {
                let cell = self.presence.vacate(slot).expect("the slot has a value");
                let value = self.value(cell);
                let _room = self.ty.boxed.then(|| Room(value, self.ty.layout));
                ptr::copy_nonoverlapping(value, to, self.ty.layout.size());
            });
        }
    }

    /// Drops `slot`'s value, if it has one.
    #[inline]
    pub(crate) fn discard(&mut self, slot: u32) {
        if let Some(cell) = self.presence.vacate(slot)
            && self.is_fussy
        {
            // SAFETY: the cell was marked, so it holds a value. It is unmarked now, so a panic in
            // the destructor cannot lead to a second drop.
            unsafe { self.drop_cell(slot, cell) }
        }
    }

    /// # Safety
    /// The cell `cell`, which is that of `slot`, holds a value that is not used again.
    #[inline(never)]
    unsafe fn drop_cell(&mut self, slot: u32, cell: usize) {
        self.touch(slot);
        // SAFETY: the caller's promise.
        unsafe {
            let value = self.value(cell);
            let _room = self.ty.boxed.then(|| Room(value, self.ty.layout));
            if let Some(drop) = self.ty.drop {
                drop(value);
            }
        }
    }

    /// Drops every value, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        if self.presence.len() == 0 {
            return;
        }
        if !self.owns_more {
            self.touch_all();
            return self.presence.vacate_all();
        }
        for at in 0..self.presence.pages().len() {
            let page = self.presence.pages()[at];
            for place in self.presence.mask(page).places() {
                self.discard(slot_at(page, place));
            }
        }
    }
}

impl Drop for UntypedColumn {
    fn drop(&mut self) {
        /// Finishes the job even if a destructor panics.
        struct Finish<'a>(&'a mut UntypedColumn);

        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                if self.0.owns_more {
                    self.0.clear();
                }
                if self.0.capacity != 0 {
                    self.0.free();
                }
            }
        }

        let finish = Finish(self);
        if finish.0.owns_more {
            finish.0.clear();
        }
    }
}

/// The memory of one boxed value, as `Box` allocates it. Dropping it frees that, and drops no value.
struct Room(*mut u8, Layout);

impl Room {
    /// New memory that `write` has been given. If that panics, it is freed.
    #[inline(never)]
    fn filled(layout: Layout, write: impl FnOnce(*mut u8)) -> *mut u8 {
        let room = Self::new(layout);
        write(room.0);
        std::mem::ManuallyDrop::new(room).0
    }

    fn new(layout: Layout) -> Self {
        if layout.size() == 0 {
            return Self(layout.dangling_ptr().as_ptr(), layout);
        }
        // SAFETY: the size is not zero.
        let memory = NonNull::new(unsafe { alloc::alloc(layout) });
        Self(memory.unwrap_or_else(|| alloc::handle_alloc_error(layout)).as_ptr(), layout)
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        if self.1.size() != 0 {
            // SAFETY: the memory was allocated with this layout, and is not used again.
            unsafe { alloc::dealloc(self.0, self.1) }
        }
    }
}
