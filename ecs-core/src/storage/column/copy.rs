//! Making one column equal to another, in the memory that it has.

use super::{Column, Stored};
use crate::storage::mask::{Mask, PAGE, slot_at};
use std::{mem, ptr};

impl<T: Stored + Clone> Column<T> {
    /// As [`clone_values_from`](Self::clone_values_from), by copying bytes.
    pub(crate) fn copy_from(&mut self, source: &Self)
    where
        T: Copy,
    {
        let presence = source.presence();
        let cells = presence.blocks() * PAGE;
        // In a column with many holes, visiting the values moves fewer bytes.
        if T::BOXED || presence.len() < cells / 4 {
            return self.clone_values_from(source);
        }
        self.make_room_for(source);
        // SAFETY: both columns have room for `cells` unboxed values, in distinct allocations. The
        // bytes of a `Copy` value are a value, and the old ones need no drop. Cells without a value
        // are copied as the uninitialised bytes that they are.
        unsafe { ptr::copy_nonoverlapping(source.start().0, self.start().0, cells) };
        self.cells.copy_marks(presence);
    }

    /// Gives this column the values of `source`. After a panic it holds some of each's.
    pub(crate) fn clone_values_from(&mut self, source: &Self) {
        if T::BOXED || mem::needs_drop::<T>() {
            return self.clone_one_by_one(source);
        }
        self.make_room_for(source);
        let (from, into) = (source.start().0, self.start().0);
        for &page in source.presence().pages() {
            let Some((first, mask)) = source.presence().block(page) else { continue };
            // SAFETY: called only for cells that hold an unboxed value in `source`, for which this
            // column has room. What it overwrites needs no drop, and is replaced by a value, so the
            // old marks stay true if `clone` panics.
            let clone = |at| unsafe { into.add(first + at).write((*from.add(first + at)).clone()) };
            if mask == Mask::FULL {
                (0..PAGE).for_each(clone);
            } else {
                mask.places().for_each(clone);
            }
        }
        self.cells.copy_marks(source.presence());
    }

    fn make_room_for(&mut self, source: &Self) {
        self.cells.reserve(source.presence().blocks().saturating_sub(self.presence().blocks()));
    }

    /// Leaves the values that both columns have in place, so that they reuse their own memory.
    fn clone_one_by_one(&mut self, source: &Self) {
        for at in 0..self.presence().pages().len() {
            let page = self.presence().pages()[at];
            let extra = self.presence().mask(page).and(source.presence().mask(page).not());
            extra.places().for_each(|place| self.discard(slot_at(page, place)));
        }
        self.make_room_for(source);
        for slot in source.presence().slots() {
            let Some(value) = source.get(slot) else { continue };
            match self.get_mut(slot) {
                Some(own) => own.clone_from(value),
                None => drop(self.insert(slot, value.clone(), || ())),
            }
        }
    }
}
