//! A set of slots that costs nothing while it is empty.

use super::mask::{Mask, slot_at, split};

#[derive(Default)]
pub(crate) struct SlotSet {
    /// By page. There are none while the set is empty.
    pages: Vec<Mask>,
    len: usize,
}

impl SlotSet {
    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    #[inline(always)]
    pub(crate) fn has(&self, slot: u32) -> bool {
        let (page, place) = split(slot);
        self.pages.get(page as usize).is_some_and(|mask| mask.has(place))
    }

    /// The members on each page, from the first up to some that covers them all.
    #[inline(always)]
    pub(crate) fn pages(&self) -> &[Mask] {
        &self.pages
    }

    /// Returns whether that changed the set.
    pub(crate) fn set(&mut self, slot: u32, is_member: bool) -> bool {
        if self.has(slot) == is_member {
            return false;
        }
        let (page, place) = split(slot);
        self.pages.resize(self.pages.len().max(page as usize + 1), Mask::EMPTY);
        self.pages[page as usize].0[place / 64] ^= 1 << (place % 64);
        self.len = if is_member { self.len + 1 } else { self.len - 1 };
        if self.len == 0 {
            self.pages.clear();
        }
        true
    }

    /// The members, ascending.
    pub(crate) fn slots(&self) -> Vec<u32> {
        let mut slots = Vec::with_capacity(self.len);
        for (page, mask) in (0..).zip(&self.pages) {
            slots.extend(mask.places().map(|place| slot_at(page, place)));
        }
        slots
    }

    pub(crate) fn clear(&mut self) {
        self.pages.clear();
        self.len = 0;
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self) {
        self.pages.clone_from(&source.pages);
        self.len = source.len;
    }
}

/// Takes out of `mask`, which is of `page`, the members of a set that has these `pages`.
#[inline(always)]
pub(crate) fn leave_out(pages: &[Mask], page: u32, mask: &mut Mask) {
    if let Some(members) = pages.get(page as usize) {
        *mask = mask.and(members.not());
    }
}
