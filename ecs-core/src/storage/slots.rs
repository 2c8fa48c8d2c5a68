//! Which entities are alive, and which columns each page uses.

use super::mask::{Mask, PAGE, Places, slot_at, split};
use super::sweep::prefetch;
use crate::base::entity::Entity;
use smallvec::SmallVec;
use std::fmt;
use std::iter::FusedIterator;

/// The generation of a slot that has had its last entity and is never handed out again.
pub(crate) const RETIRED: u32 = u32::MAX - 1;

/// The liveness of every slot. It does not change while user code runs.
#[derive(Default)]
pub struct Slots {
    /// Odd while the slot holds an entity. Slots past the end have generation 0.
    pub(crate) generations: Vec<[u32; PAGE]>,
    /// For each page, the types whose column has or had a block there, ascending. A despawn visits only
    /// these, however many types the world has.
    types: Vec<SmallVec<[u32; 16]>>,
    /// For each page, the [`Signature`] of those types.
    signatures: Vec<Signature>,
    pub(crate) len: usize,
}

/// A set of types in one word, in which types 64 apart look alike.
#[derive(Clone, Copy)]
pub(crate) struct Signature(u64);

impl Signature {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(!0);

    pub(crate) fn with(self, index: u32) -> Self {
        Self(self.0 | 1 << (index % 64))
    }

    /// Whether the two may have a type in common.
    #[inline(always)]
    pub(crate) fn may_meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Slots {
    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.generations.as_flattened().get(entity.slot() as usize) == Some(&entity.generation())
    }

    #[inline]
    pub(crate) fn prefetch(&self, slot: u32) {
        prefetch(self.generations.as_ptr().cast::<u32>().wrapping_add(slot as usize));
    }

    #[inline]
    pub(crate) fn page(&self, page: u32) -> &[u32; PAGE] {
        self.generations.get(page as usize).unwrap_or(&[0; PAGE])
    }

    #[inline]
    pub(crate) fn generation(&self, slot: u32) -> u32 {
        let (page, place) = split(slot);
        self.page(page)[place]
    }

    /// The entity in `slot`, or the next one that it will hold.
    #[inline]
    pub(crate) fn entity(&self, slot: u32) -> Entity {
        Entity::new(slot, self.generation(slot))
    }

    /// The slots of `page` that hold an entity.
    pub(crate) fn alive(&self, page: u32) -> Mask {
        let (words, _) = self.page(page).as_chunks::<64>();
        Mask(std::array::from_fn(|word| {
            words[word].iter().rfold(0, |bits, generation| bits << 1 | u64::from(generation & 1))
        }))
    }

    #[inline(always)]
    fn generation_mut(&mut self, slot: u32) -> &mut u32 {
        if self.generations.as_flattened().len() <= slot as usize {
            return &mut self.extend_to(split(slot).0)[split(slot).1];
        }
        &mut self.generations.as_flattened_mut()[slot as usize]
    }

    #[cold]
    fn extend_to(&mut self, page: u32) -> &mut [u32; PAGE] {
        self.generations.resize(page as usize + 1, [0; PAGE]);
        &mut self.generations[page as usize]
    }

    /// Brings the next entity of a reserved slot to life.
    #[inline(always)]
    pub(crate) fn activate(&mut self, slot: u32) -> Entity {
        self.len += 1;
        let generation = self.generation_mut(slot);
        *generation |= 1;
        Entity::new(slot, *generation)
    }

    /// Brings the `count` free slots from `slot` on, which are in one page, to life.
    pub(crate) fn activate_run(&mut self, slot: u32, count: usize, entities: &mut Vec<Entity>) {
        let (page, place) = split(slot);
        if self.generations.len() <= page as usize {
            self.extend_to(page);
        }
        let generations = &mut self.generations[page as usize][place..place + count];
        entities.extend(generations.iter_mut().enumerate().map(|(at, generation)| {
            *generation |= 1;
            Entity::new(slot + at as u32, *generation)
        }));
        self.len += count;
    }

    /// Makes room for `entities` more on fresh pages.
    pub(crate) fn reserve(&mut self, entities: usize) {
        self.generations.reserve(entities.div_ceil(PAGE));
        self.types.reserve(entities.div_ceil(PAGE));
        self.signatures.reserve(entities.div_ceil(PAGE));
    }

    /// Makes a live or reserved handle stale. Returns whether its slot can be used again.
    #[inline]
    pub(crate) fn expire(&mut self, entity: Entity) -> bool {
        let generation = entity.generation().saturating_add(1).min(RETIRED);
        let old = std::mem::replace(self.generation_mut(entity.slot()), generation);
        self.len -= usize::from(old == entity.generation());
        generation != RETIRED
    }

    /// The living entities, in slot order.
    pub(crate) fn living(&self) -> LivingEntities<'_> {
        LivingEntities { slots: self, page: 0, places: self.alive(0).places(), left: self.len }
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self) {
        let Self { generations, types, signatures, len } = source;
        self.signatures.clone_from(signatures);
        self.generations.clone_from(generations);
        self.types.resize_with(types.len(), Default::default);
        for (into, from) in self.types.iter_mut().zip(types) {
            if into != from {
                into.clear();
                into.extend_from_slice(from);
            }
        }
        self.len = *len;
    }

    /// The types that the entity in `slot` may have.
    #[inline]
    pub(crate) fn types_near(&self, slot: u32) -> &[u32] {
        self.types.get(split(slot).0 as usize).map_or(&[], |types| types)
    }

    /// The same, as a signature. It is never empty, so it meets [`Signature::ALL`].
    #[inline(always)]
    pub(crate) fn signature_near(&self, slot: u32) -> Signature {
        self.signatures.get(split(slot).0 as usize).copied().unwrap_or(Signature::ALL)
    }

    /// Records that the column of type `index` has opened a block on the page of `slot`.
    #[cold]
    pub(crate) fn note_type(&mut self, slot: u32, index: u32) {
        let page = split(slot).0 as usize;
        if self.types.len() <= page {
            self.types.resize_with(page + 1, SmallVec::new);
            self.signatures.resize(page + 1, Signature::ALL);
        }
        let (types, signature) = (&mut self.types[page], &mut self.signatures[page]);
        *signature = if types.is_empty() { Signature::NONE } else { *signature }.with(index);
        if types.last().is_none_or(|&last| last < index) {
            types.push(index);
        } else if let Err(at) = types.binary_search(&index) {
            types.insert(at, index);
        }
    }
}

/// An iterator over the living entities, in slot order.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct LivingEntities<'a> {
    slots: &'a Slots,
    page: u32,
    places: Places,
    left: usize,
}

impl Iterator for LivingEntities<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.left = self.left.checked_sub(1)?;
        loop {
            if let Some(place) = self.places.next() {
                return Some(self.slots.entity(slot_at(self.page, place)));
            }
            self.page =
                Some(self.page + 1).filter(|&it| (it as usize) < self.slots.generations.len())?;
            self.places = self.slots.alive(self.page).places();
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left, Some(self.left))
    }
}

impl ExactSizeIterator for LivingEntities<'_> {}
impl FusedIterator for LivingEntities<'_> {}

impl fmt::Debug for LivingEntities<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_retires_before_its_generation_wraps() {
        let mut slots = Slots::default();
        let second_last = Entity::new(3, RETIRED - 3);
        *slots.generation_mut(3) = RETIRED - 4;
        assert_eq!(slots.activate(3), second_last);
        assert!(slots.expire(second_last));

        let last = slots.activate(3);
        assert!(slots.contains(last) && !slots.contains(second_last));
        assert!(!slots.expire(last));
        assert!(!slots.contains(last) && !slots.contains(Entity::new(3, 1)));
        assert_eq!(slots.len, 0);
    }
}
