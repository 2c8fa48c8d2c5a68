//! Values whose type is known only at run time.
//!
//! Storage moves, clones and drops values through a [`ValueType`], so that its code is compiled once
//! for all types. Each safe way back to a typed value checks the type.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::any::TypeId;
use std::marker::PhantomData;
use std::{mem, ptr, slice};

/// A type that a column can hold.
pub trait Stored: 'static {
    /// Whether a cell holds a `Box<Self>` rather than the value, so that empty cells are small.
    const BOXED: bool;
    /// Whether its column notes which slots may have changed, for the sake of indexes.
    const TRACKED: bool = false;
}

/// How to keep the values of one type, which is `Send` and `Sync`. Only the constructors here fill
/// the fields, all from that one type.
#[derive(Clone, Copy)]
pub struct ValueType {
    pub(super) id: TypeId,
    pub(super) layout: Layout,
    pub(super) boxed: bool,
    pub(super) tracked: bool,
    pub(super) drop: Option<unsafe fn(*mut u8)>,
    cloning: Cloning,
}

#[derive(Clone, Copy)]
enum Cloning {
    Never,
    Bytes,
    Calls {
        /// Writes clones of some adjacent values to memory that holds nothing to drop.
        run: unsafe fn(*const u8, *mut u8, usize),
        /// `clone_from`, for a type with a destructor.
        over: Option<unsafe fn(*const u8, *mut u8)>,
    },
}

/// The functions of a [`ValueType`]. As methods of the type, they are compiled with its own module.
trait Erased: Sized {
    /// # Safety
    /// `value` is a `Self` that is not used again.
    unsafe fn drop_at(value: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe { value.cast::<Self>().drop_in_place() }
    }

    /// # Safety
    /// `from` has `count` values, and `to` has room for them, elsewhere.
    unsafe fn clone_run(from: *const u8, to: *mut u8, count: usize)
    where
        Self: Clone,
    {
        // The loop of a plain type becomes a call of `memcpy`, which is slow for one value.
        if const { !mem::needs_drop::<Self>() } && count == 1 {
            // SAFETY: the caller's promise.
            return unsafe { to.cast::<Self>().write((*from.cast::<Self>()).clone()) };
        }
        let mut at = 0;
        while at < count {
            // SAFETY: the caller's promise.
            unsafe { to.cast::<Self>().add(at).write((*from.cast::<Self>().add(at)).clone()) };
            at += 1;
        }
    }

    /// # Safety
    /// `from` and `to` are two values, and nothing else refers to the second.
    unsafe fn clone_over(from: *const u8, to: *mut u8)
    where
        Self: Clone,
    {
        // SAFETY: the caller's promise.
        unsafe { (*to.cast::<Self>()).clone_from(&*from.cast::<Self>()) }
    }
}

impl<T> Erased for T {}

impl ValueType {
    pub(crate) const fn of<T: Stored + Send + Sync>() -> Self {
        Self {
            id: TypeId::of::<T>(),
            layout: Layout::new::<T>(),
            boxed: T::BOXED,
            tracked: T::TRACKED,
            drop: if mem::needs_drop::<T>() { Some(T::drop_at) } else { None },
            cloning: Cloning::Never,
        }
    }

    pub(crate) const fn cloneable<T: Stored + Send + Sync + Clone>() -> Self {
        let over = if mem::needs_drop::<T>() { Some(T::clone_over as _) } else { None };
        Self { cloning: Cloning::Calls { run: T::clone_run, over }, ..Self::of::<T>() }
    }

    pub(crate) const fn copyable<T: Stored + Send + Sync + Copy>() -> Self {
        Self { cloning: Cloning::Bytes, ..Self::of::<T>() }
    }

    #[inline]
    pub(crate) fn id(&self) -> TypeId {
        self.id
    }

    pub(crate) const fn can_clone(&self) -> bool {
        !matches!(self.cloning, Cloning::Never)
    }

    /// Whether a value may own memory.
    pub(crate) fn has_destructor(&self) -> bool {
        self.drop.is_some()
    }

    /// Whether a column has its values in its cells, where they take room.
    pub(crate) fn lies_in_cells(&self) -> bool {
        !self.boxed && self.layout.size() != 0
    }

    #[inline]
    pub(super) fn is_copy(&self) -> bool {
        matches!(self.cloning, Cloning::Bytes)
    }

    /// Panics unless this is the type `id`.
    #[inline(always)]
    pub(super) fn expect(&self, id: TypeId) {
        if self.id != id {
            wrong_type();
        }
    }

    /// Panics unless this is the type that `other` is.
    #[inline(always)]
    pub(super) fn expect_same(&self, other: &Self) {
        if !ptr::eq(self, other) {
            self.expect(other.id);
        }
    }

    /// Copies the bytes of one value. A small one takes two moves, which may overlap, and no call.
    ///
    /// # Safety
    /// `from` has a value of this type, and `to` has room for it, elsewhere.
    #[inline(always)]
    pub(super) unsafe fn copy_bytes(&self, from: *const u8, to: *mut u8) {
        let size = self.layout.size();
        // SAFETY: the caller's promise. `size` is between one and two of each `width` below.
        let both_ends = |width: usize| unsafe {
            ptr::copy_nonoverlapping(from, to, width);
            ptr::copy_nonoverlapping(from.add(size - width), to.add(size - width), width);
        };
        match size {
            0 => {}
            4..8 => both_ends(4),
            8..16 => both_ends(8),
            16..=32 => both_ends(16),
            // SAFETY: the caller's promise.
            _ => unsafe { ptr::copy_nonoverlapping(from, to, size) },
        }
    }

    /// Writes a clone of the value at `from` to `to`.
    ///
    /// # Safety
    /// As for `copy_bytes`.
    #[inline(always)]
    pub(super) unsafe fn clone_one(&self, from: *const u8, to: *mut u8) {
        // SAFETY: the caller's promise. The bytes of a `Copy` value are a value.
        unsafe {
            match self.cloning {
                Cloning::Calls { run, .. } => run(from, to, 1),
                Cloning::Bytes => self.copy_bytes(from, to),
                Cloning::Never => not_clone(),
            }
        }
    }

    /// Writes clones of the `count` values at `from` to `to`. If one panics, those before it leak.
    ///
    /// # Safety
    /// `from` has that many values of this type, and `to` has room for them, elsewhere.
    #[inline]
    pub(super) unsafe fn clone_run(&self, from: *const u8, to: *mut u8, count: usize) {
        // SAFETY: the caller's promise. The bytes of a `Copy` value are a value.
        unsafe {
            match self.cloning {
                Cloning::Bytes => ptr::copy_nonoverlapping(from, to, count * self.layout.size()),
                Cloning::Calls { run, .. } => run(from, to, count),
                Cloning::Never => not_clone(),
            }
        }
    }

    /// Makes the value at `to` a clone of that at `from`, in the memory that it owns.
    ///
    /// # Safety
    /// They are two values of this type, and nothing else refers to the second.
    pub(super) unsafe fn clone_over(&self, from: *const u8, to: *mut u8) {
        // SAFETY: the caller's promise. A type without `over` has nothing to drop.
        unsafe {
            match self.cloning {
                Cloning::Calls { over: Some(over), .. } => over(from, to),
                _ => self.clone_run(from, to, 1),
            }
        }
    }
}

#[cold]
#[inline(never)]
fn wrong_type() -> ! {
    panic!("a value is not of the type that its place holds")
}

#[cold]
#[inline(never)]
fn not_clone() -> ! {
    panic!("only a type that is `Clone` is copied")
}

/// A shared borrow of one value, or of several that lie side by side.
#[derive(Clone, Copy)]
pub struct ValueRef<'a> {
    pub(super) first: *const u8,
    count: usize,
    pub(super) ty: &'static ValueType,
    borrow: PhantomData<&'a ()>,
}

impl<'a> ValueRef<'a> {
    /// # Safety
    /// `first` starts `count` values of `ty`, one at least, which nothing writes during `'a`.
    #[inline]
    pub(super) unsafe fn new(first: *const u8, count: usize, ty: &'static ValueType) -> Self {
        Self { first, count, ty, borrow: PhantomData }
    }

    /// The values. Panics unless they are of the type `T`.
    #[inline(always)]
    pub(crate) fn all<T: 'static>(self) -> &'a [T] {
        self.ty.expect(const { TypeId::of::<T>() });
        // SAFETY: the promise to `new`, and the type is right.
        unsafe { slice::from_raw_parts(self.first.cast(), self.count) }
    }

    /// The first value. Panics unless it is a `T`.
    #[inline(always)]
    pub(crate) fn get<T: 'static>(self) -> &'a T {
        &self.all()[0]
    }

    /// The first value, if it is a `T`.
    #[inline(always)]
    pub(crate) fn try_get<T: 'static>(self) -> Option<&'a T> {
        (self.ty.id == const { TypeId::of::<T>() }).then(|| self.get())
    }
}

/// An exclusive borrow of one value.
pub struct ValueMut<'a> {
    value: *mut u8,
    ty: &'static ValueType,
    borrow: PhantomData<&'a mut ()>,
}

impl<'a> ValueMut<'a> {
    /// # Safety
    /// `value` is of `ty`, and nothing else touches it during `'a`.
    #[inline]
    pub(super) unsafe fn new(value: *mut u8, ty: &'static ValueType) -> Self {
        Self { value, ty, borrow: PhantomData }
    }

    /// The value. Panics unless it is a `T`.
    #[inline(always)]
    pub(crate) fn get<T: 'static>(self) -> &'a mut T {
        self.ty.expect(const { TypeId::of::<T>() });
        // SAFETY: the promise to `new`, and the type is right.
        unsafe { &mut *self.value.cast() }
    }

    /// The value, if it is a `T`.
    #[inline(always)]
    pub(super) fn try_get<T: 'static>(self) -> Option<&'a mut T> {
        (self.ty.id == const { TypeId::of::<T>() }).then(|| self.get())
    }

    /// Exchanges two values. Panics unless they are of one type.
    pub(crate) fn swap(self, other: ValueMut<'_>) {
        self.ty.expect_same(other.ty);
        // SAFETY: two exclusive borrows do not overlap, and the values have one layout.
        unsafe { ptr::swap_nonoverlapping(self.value, other.value, self.ty.layout.size()) }
    }
}
