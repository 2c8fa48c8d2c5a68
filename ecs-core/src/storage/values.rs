//! A stack of values whose type is known only at run time.
#![allow(unsafe_code)]

use super::value::{ValueMut, ValueRef, ValueType};
use std::alloc::{self, Layout};
use std::any::TypeId;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::{self, NonNull};
use std::slice;

/// As a `Vec` of one type. A method that is given another type, or finds too few values, panics.
///
/// Invariant: `data` has room for `capacity` values of `ty`, and holds `len`.
pub struct Values {
    data: NonNull<u8>,
    len: usize,
    capacity: usize,
    ty: &'static ValueType,
}

// SAFETY: it owns its values, and a `ValueType` is made only for a type that is `Send`.
unsafe impl Send for Values {}
// SAFETY: as above, for `Sync`.
unsafe impl Sync for Values {}

impl Values {
    pub(crate) fn new(ty: &'static ValueType) -> Self {
        let capacity = if ty.layout.size() == 0 { usize::MAX } else { 0 };
        Self { data: ty.layout.dangling_ptr(), len: 0, capacity, ty }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(super) fn ty(&self) -> &'static ValueType {
        self.ty
    }

    /// The place of the value `at`, which is at most the capacity.
    #[inline(always)]
    fn place(&self, at: usize) -> *mut u8 {
        self.data.as_ptr().wrapping_add(at * self.ty.layout.size())
    }

    fn layout(&self, capacity: usize) -> Layout {
        let size = capacity.checked_mul(self.ty.layout.size());
        size.and_then(|size| Layout::from_size_align(size, self.ty.layout.align()).ok())
            .expect("a list of values outgrew the address space")
    }

    #[inline(always)]
    fn reserve(&mut self, more: usize) {
        if self.capacity - self.len < more {
            self.grow(more);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize) {
        let needed = self.len.checked_add(more).expect("a list of values outgrew its count");
        let capacity = needed.max(self.capacity.saturating_mul(2));
        let (old, new) = (self.layout(self.capacity), self.layout(capacity));
        // SAFETY: a type without size never needs more room, so the new size is not zero. If the
        // old one is not either, the allocation was made with `old`.
        let data = unsafe {
            match old.size() {
                0 => alloc::alloc(new),
                _ => alloc::realloc(self.data.as_ptr(), old, new.size()),
            }
        };
        self.data = NonNull::new(data).unwrap_or_else(|| alloc::handle_alloc_error(new));
        self.capacity = capacity;
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        let mut old = std::mem::replace(self, Self::new(self.ty));
        self.append(&mut old);
    }

    /// Where the last `count` values start.
    #[inline(always)]
    pub(crate) fn top(&self, count: usize) -> *mut u8 {
        self.place(self.len.checked_sub(count).unwrap_or_else(|| too_few()))
    }

    /// Gives up the last value, which stays where it is until the next push.
    #[inline(always)]
    pub(super) fn forget_last(&mut self) -> *mut u8 {
        let last = self.top(1);
        self.len -= 1;
        last
    }

    /// Pushes the value of this type that `write` puts at the place that it is given.
    ///
    /// # Safety
    /// `write` does that, or panics.
    #[inline(always)]
    pub(super) unsafe fn push_with(&mut self, write: impl FnOnce(*mut u8)) {
        self.reserve(1);
        write(self.place(self.len));
        self.len += 1;
    }

    #[inline(always)]
    pub(crate) fn push<T: 'static>(&mut self, value: T) {
        self.ty.expect(const { TypeId::of::<T>() });
        self.reserve(1);
        // SAFETY: the type is right, and there is room.
        unsafe { self.data.cast::<T>().add(self.len).write(value) };
        self.len += 1;
    }

    #[inline(always)]
    pub(crate) fn pop<T: 'static>(&mut self) -> T {
        self.ty.expect(const { TypeId::of::<T>() });
        // SAFETY: the type is right, and the value is no longer counted.
        unsafe { self.forget_last().cast::<T>().read() }
    }

    /// Pushes a clone of the first of `value`.
    #[inline(always)]
    pub(crate) fn push_clone(&mut self, value: ValueRef<'_>) {
        self.ty.expect_same(value.ty);
        // SAFETY: the type is right, and a shared borrow cannot be of the room past `len`.
        unsafe { self.push_with(|place| value.ty.clone_one(value.first, place)) }
    }

    #[inline]
    pub(crate) fn get(&self, at: usize) -> Option<ValueRef<'_>> {
        // SAFETY: the value is there, and `self` stays borrowed.
        (at < self.len).then(|| unsafe { ValueRef::new(self.place(at), 1, self.ty) })
    }

    #[inline]
    pub(super) fn get_mut(&mut self, at: usize) -> Option<ValueMut<'_>> {
        // SAFETY: the value is there, and `self` stays borrowed exclusively.
        (at < self.len).then(|| unsafe { ValueMut::new(self.place(at), self.ty) })
    }

    /// The last `count` values, one at least.
    #[inline]
    pub(crate) fn last(&self, count: usize) -> ValueRef<'_> {
        assert!(count != 0);
        // SAFETY: `top` has checked that they are there, and `self` stays borrowed.
        unsafe { ValueRef::new(self.top(count), count, self.ty) }
    }

    #[inline]
    pub(crate) fn last_mut(&mut self) -> ValueMut<'_> {
        // SAFETY: `top` has checked that it is there, and `self` stays borrowed exclusively.
        unsafe { ValueMut::new(self.top(1), self.ty) }
    }

    #[inline(always)]
    pub(crate) fn drop_last(&mut self) {
        let last = self.forget_last();
        if let Some(drop) = self.ty.drop {
            // SAFETY: the value is no longer counted, so a panic cannot lead to a second drop.
            unsafe { drop(last) }
        }
    }

    /// Drops the last `count` values one at a time, so that the rest stay if a destructor panics.
    #[inline(always)]
    pub(crate) fn drop_top(&mut self, count: usize) {
        let left = self.len.checked_sub(count).unwrap_or_else(|| too_few());
        while self.ty.drop.is_some() && self.len != left {
            self.drop_last();
        }
        self.len = left;
    }

    pub(crate) fn clear(&mut self) {
        self.drop_top(self.len);
    }

    /// Moves the `count` values that have `above` after them to the end.
    pub(crate) fn lift(&mut self, count: usize, above: usize) {
        let (start, size) = (self.top(count + above).cast(), self.ty.layout.size());
        // SAFETY: `top` has checked that the values are there, and each of them moves whole.
        let bytes = unsafe { slice::from_raw_parts_mut(start, (count + above) * size) };
        <[MaybeUninit<u8>]>::rotate_left(bytes, count * size);
    }

    /// The places of the values, from the last, `group` at a time: one or two.
    #[inline(always)]
    pub(crate) fn descent(&self, group: usize) -> Descent {
        let (stride, have_destructor) = (group * self.ty.layout.size(), self.ty.drop.is_some());
        Descent {
            top: self.place(self.len),
            stride,
            steps: self.len >> (group - 1),
            have_destructor,
        }
    }

    /// Becomes equal to `source`, in the memory that it has.
    #[inline]
    pub(crate) fn copy(&mut self, source: &Self) {
        if self.len != 0 || source.len != 0 {
            self.clear();
            (0..source.len).filter_map(|at| source.get(at)).for_each(|it| self.push_clone(it));
        }
    }

    /// Moves the last value of `other` here.
    #[inline(always)]
    pub(crate) fn take_last(&mut self, other: &mut Self) {
        self.ty.expect_same(other.ty);
        // SAFETY: the types are equal, and `other` no longer counts the value.
        unsafe { self.push_with(|to| other.ty.copy_bytes(other.forget_last(), to)) }
    }

    /// Moves all values of `other` here, with `transfer`, which gets their place, the place that
    /// has room for them, and their count.
    ///
    /// # Safety
    /// `transfer` copies each once.
    #[inline(always)]
    unsafe fn take_all(
        &mut self,
        other: &mut Self,
        transfer: impl FnOnce(*mut u8, *mut u8, usize),
    ) {
        self.ty.expect_same(other.ty);
        self.reserve(other.len);
        transfer(other.data.as_ptr(), self.place(self.len), other.len);
        self.len += std::mem::take(&mut other.len);
    }

    /// Moves all values of `other` here, in their order.
    pub(crate) fn append(&mut self, other: &mut Self) {
        let size = self.ty.layout.size();
        // SAFETY: two lists have two allocations.
        unsafe {
            self.take_all(other, |from, to, count| ptr::copy_nonoverlapping(from, to, count * size))
        }
    }

    /// Moves all values of `other` here, last first.
    #[inline]
    pub(crate) fn append_reversed(&mut self, other: &mut Self) {
        if other.len == 1 { self.take_last(other) } else { self.append_many_reversed(other) }
    }

    #[inline(never)]
    fn append_many_reversed(&mut self, other: &mut Self) {
        /// # Safety
        /// `from` has `count` values of `size` bytes, and `to` has room for them, elsewhere.
        #[inline(always)]
        unsafe fn reverse(from: *mut u8, to: *mut u8, count: usize, size: usize) {
            for at in 0..count {
                // SAFETY: the caller's promise.
                unsafe {
                    let value = from.add((count - 1 - at) * size).cast::<MaybeUninit<u8>>();
                    ptr::copy_nonoverlapping(value, to.add(at * size).cast(), size);
                }
            }
        }

        let size = self.ty.layout.size();
        // SAFETY: two lists have two allocations. The common sizes get a loop without a call in it.
        unsafe {
            self.take_all(other, |from, to, count| match size {
                0 => {}
                4 => reverse(from, to, count, 4),
                8 => reverse(from, to, count, 8),
                12 => reverse(from, to, count, 12),
                16 => reverse(from, to, count, 16),
                _ => reverse(from, to, count, size),
            });
        }
    }

    /// Hands over the values, first to last, and keeps the memory.
    #[inline]
    pub(crate) fn drain<T: 'static>(&mut self) -> Drain<'_, T> {
        self.ty.expect(const { TypeId::of::<T>() });
        let len = std::mem::take(&mut self.len);
        // SAFETY: the type is right, the values are no longer counted, and `self` stays borrowed.
        Drain(unsafe { slice::from_raw_parts_mut(self.data.as_ptr().cast(), len) }.iter_mut())
    }
}

/// Walks down a list of values.
pub(crate) struct Descent {
    top: *mut u8,
    stride: usize,
    steps: usize,
    have_destructor: bool,
}

impl Descent {
    /// How often `next` gives the place of values.
    #[inline(always)]
    pub(crate) fn steps(&self) -> usize {
        self.steps
    }

    #[inline(always)]
    pub(crate) fn have_destructor(&self) -> bool {
        self.have_destructor
    }

    #[inline(always)]
    pub(crate) fn next(&mut self) -> *mut u8 {
        self.top = self.top.wrapping_sub(self.stride);
        self.top
    }
}

#[cold]
#[inline(never)]
fn too_few() -> ! {
    panic!("each request has its values in the queue")
}

impl Drop for Values {
    fn drop(&mut self) {
        /// Finishes the job even if a destructor panics.
        struct Finish<'a>(&'a mut Values);

        impl Drop for Finish<'_> {
            fn drop(&mut self) {
                self.0.clear();
                let layout = self.0.layout(self.0.capacity);
                if layout.size() != 0 {
                    // SAFETY: the allocation was made with this layout and is not used again.
                    unsafe { alloc::dealloc(self.0.data.as_ptr(), layout) }
                }
            }
        }

        Finish(self).0.clear();
    }
}

/// Owns the values that it has not yielded.
pub(crate) struct Drain<'a, T>(slice::IterMut<'a, ManuallyDrop<T>>);

impl<T> Drain<'_, T> {
    pub(crate) fn remaining(&self) -> impl Iterator<Item = &T> {
        self.0.as_slice().iter().map(|value| &**value)
    }

    #[inline]
    pub(crate) fn next(&mut self) -> Option<T> {
        // SAFETY: each value comes up once.
        self.0.next().map(|value| unsafe { ManuallyDrop::take(value) })
    }

    #[inline]
    pub(crate) fn next_back(&mut self) -> Option<T> {
        // SAFETY: each value comes up once.
        self.0.next_back().map(|value| unsafe { ManuallyDrop::take(value) })
    }
}

impl<T> Drop for Drain<'_, T> {
    fn drop(&mut self) {
        let rest = std::mem::take(&mut self.0).into_slice();
        // SAFETY: these have not been yielded, and `ManuallyDrop<T>` has the layout of `T`.
        unsafe { (ptr::from_mut(rest) as *mut [T]).drop_in_place() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::storage::value::Stored;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Arc;

    #[derive(Clone, Debug, PartialEq)]
    struct Item<T>(T);

    impl<T: 'static> Stored for Item<T> {
        const BOXED: bool = false;
    }

    fn list<T: Clone + Send + Sync + 'static>(items: impl IntoIterator<Item = T>) -> Values {
        let mut values = Values::new(const { &ValueType::cloneable::<Item<T>>() });
        items.into_iter().for_each(|item| values.push(Item(item)));
        values
    }

    #[test]
    fn values_of_every_size_are_reversed_whole() {
        fn check<const N: usize>() {
            let item = |n: u8| std::array::from_fn::<u8, N, _>(|at| n * 32 + at as u8);
            let (mut into, mut from) = (list::<[u8; N]>([]), list((1..6).map(item)));
            into.append_reversed(&mut list([item(0)]));
            into.append_reversed(&mut from);
            let mut drain = into.drain::<Item<[u8; N]>>();
            let found: Vec<_> = std::iter::from_fn(|| drain.next()).map(|item| item.0).collect();
            assert_eq!((found, from.len()), ([0, 5, 4, 3, 2, 1].map(item).to_vec(), 0));
        }
        let small = [check::<0>, check::<1>, check::<4>, check::<7>, check::<8>, check::<12>];
        let large = [check::<15>, check::<16>, check::<21>, check::<32>, check::<33>];
        small.iter().chain(&large).for_each(|check| check());
    }

    #[test]
    fn each_value_is_dropped_once() {
        let counted = Arc::new(());
        let mut values = list(vec![counted.clone(); 5]);
        let mut copy = list([counted.clone()]);
        copy.copy(&values);
        assert_eq!(Arc::strong_count(&counted), 11);
        values.take_last(&mut copy);
        values.drop_last();
        drop(values.drain::<Item<Arc<()>>>().next_back());
        assert_eq!(Arc::strong_count(&counted), 5);
        drop(copy);
        assert_eq!(Arc::strong_count(&counted), 1);
    }

    #[test]
    fn another_type_and_a_missing_value_are_refused() {
        let (mut numbers, mut texts) = (list([1_u64]), list([String::new()]));
        assert!(catch_unwind(AssertUnwindSafe(|| numbers.push(1_u64))).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| numbers.take_last(&mut texts))).is_err());
        assert_eq!((numbers.pop(), texts.len()), (Item(1_u64), 1));
        assert!(catch_unwind(AssertUnwindSafe(|| numbers.drop_last())).is_err());
    }
}
