//! A column whose type is known, for the code that must be specialised.

use super::{Bookmark, UntypedColumn};
use crate::storage::mask::{Mask, PAGE, split};
use crate::storage::presence::Presence;
use crate::storage::value::{Stored, ValueType};
use std::any::TypeId;
use std::marker::PhantomData;
use std::{mem, ptr};

/// The values of `T`, by slot.
///
/// It has no public methods: code that a macro generates, or that imitates one, can hold a column
/// but cannot look inside.
#[repr(transparent)]
pub struct Column<T> {
    /// Its type is `T`.
    cells: UntypedColumn,
    values: PhantomData<fn(T) -> T>,
}

impl UntypedColumn {
    /// # Safety
    /// Its type is `T`.
    #[inline(always)]
    pub(crate) unsafe fn assume<T>(&self) -> &Column<T> {
        // SAFETY: the caller's promise, and `Column` is transparent.
        unsafe { &*ptr::from_ref(self).cast() }
    }

    /// # Safety
    /// Its type is `T`.
    #[inline(always)]
    pub(crate) unsafe fn assume_mut<T>(&mut self) -> &mut Column<T> {
        // SAFETY: the caller's promise, and `Column` is transparent.
        unsafe { &mut *ptr::from_mut(self).cast() }
    }

    /// Panics unless its type is `T`.
    #[inline]
    pub(crate) fn typed<T: 'static>(&self) -> &Column<T> {
        self.ty.expect(TypeId::of::<T>());
        // SAFETY: just checked.
        unsafe { self.assume() }
    }

    /// Panics unless its type is `T`.
    #[inline]
    pub(crate) fn typed_mut<T: 'static>(&mut self) -> &mut Column<T> {
        self.ty.expect(TypeId::of::<T>());
        // SAFETY: just checked.
        unsafe { self.assume_mut() }
    }
}

impl<T: 'static> Column<T> {
    /// Panics unless `ty` is that of `T`.
    pub(crate) fn new(ty: &'static ValueType) -> Self {
        ty.expect(TypeId::of::<T>());
        Self { cells: UntypedColumn::new(ty), values: PhantomData }
    }

    /// Drops every value, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.cells.clear();
    }

    /// See [`UntypedColumn::shrink_to_fit`].
    pub(crate) fn shrink_to_fit(&mut self) {
        self.cells.shrink_to_fit();
    }

    /// See [`UntypedColumn::weight`].
    pub(crate) fn weight(&self) -> usize {
        self.cells.weight()
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self) {
        self.cells.copy(&source.cells);
    }
}

impl<T> Column<T> {
    #[inline(always)]
    pub(crate) fn presence(&self) -> &Presence {
        &self.cells.presence
    }

    #[inline(always)]
    pub(crate) fn untyped(&self) -> &UntypedColumn {
        &self.cells
    }

    #[inline]
    pub(crate) fn shadow(&self) -> Option<&Self> {
        // SAFETY: a shadow has the type of its column.
        Some(unsafe { self.cells.shadow.as_deref()?.assume() })
    }
}

impl<T: Stored> Column<T> {
    /// A pointer to the first cell.
    #[inline]
    pub(in crate::storage) fn start(&self) -> CellPtr<T> {
        CellPtr(self.cells.data.as_ptr().cast())
    }

    /// A pointer to `slot`'s value.
    #[inline]
    fn find(&self, slot: u32) -> Option<*mut T> {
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

    /// Calls `visit` with each value at `places` of `page`, and reads no other.
    #[inline(always)]
    pub(crate) fn for_each_at(&self, page: u32, places: Mask, mut visit: impl FnMut(usize, &T)) {
        let Some((first, present)) = self.presence().block(page) else { return };
        let start = self.start();
        // SAFETY: it is called for places of the block that are marked.
        let mut visit = |place| visit(place, unsafe { &*start.add(first + place).value() });
        match places.and(present) {
            Mask::FULL => (0..PAGE).for_each(&mut visit),
            mask => mask.places().for_each(&mut visit),
        }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        let value = self.find(slot)?;
        self.touch(slot);
        // SAFETY: the pointer is to a value that this column owns, and `self` is exclusive.
        Some(unsafe { &mut *value })
    }

    #[inline(always)]
    fn touch(&mut self, slot: u32) {
        if T::TRACKED {
            self.cells.touch(slot);
        }
    }

    /// Stores `value` and returns the one it replaces. Calls `opened` first if this is the
    /// column's first value on that page.
    #[inline]
    pub(crate) fn insert(&mut self, slot: u32, value: T, opened: impl FnOnce()) -> Option<T> {
        self.touch(slot);
        let (place, Bookmark { word, cells, .. }) = (split(slot).1, self.cells.visit(slot, opened));
        // SAFETY: `visit` has given a block with a cell for `place`. That is read only if it is marked.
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
        if const { T::BOXED || T::TRACKED || mem::needs_drop::<T>() } {
            return drop(self.insert(slot, value, opened));
        }
        let (place, Bookmark { word, cells, .. }) = (split(slot).1, self.cells.visit(slot, opened));
        self.cells.presence.occupy(word, place);
        // SAFETY: as in `insert`, and the cell is written before anything can see its mark.
        unsafe { CellPtr::<T>(cells.cast()).add(place).write(value) };
    }

    #[inline]
    pub(crate) fn remove(&mut self, slot: u32) -> Option<T> {
        let cell = self.cells.presence.vacate(slot)?;
        self.touch(slot);
        // SAFETY: the cell was marked and no longer is, so its value is moved out once.
        Some(unsafe { self.start().add(cell).read() })
    }
}

/// A pointer to a cell of a `Column<T>`.
pub struct CellPtr<T>(pub(in crate::storage) *mut T);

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
    pub(in crate::storage) unsafe fn add(self, cells: usize) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe {
            if T::BOXED { self.0.cast::<*mut T>().add(cells).cast() } else { self.0.add(cells) }
        })
    }

    /// # Safety
    /// The cell holds a value.
    #[inline(always)]
    pub(in crate::storage) unsafe fn value(self) -> *mut T {
        // SAFETY: a boxed cell holds the pointer that `write` took from its box.
        if T::BOXED { unsafe { *self.0.cast::<*mut T>() } } else { self.0 }
    }

    /// # Safety
    /// The cell is inside the column, and nothing else refers to it.
    #[inline]
    pub(super) unsafe fn write(self, value: T) {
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
