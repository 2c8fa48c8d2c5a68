//! Which entities are alive, and which columns each page uses.

use super::mask::{Mask, PAGE, split};
use crate::Entity;
use smallvec::SmallVec;

/// The generation of a slot that has had its last entity and is never handed out again.
pub(crate) const RETIRED: u32 = u32::MAX - 1;

/// The liveness of every slot. It does not change while user code runs.
#[derive(Default)]
pub struct Slots {
    /// Odd while the slot holds an entity. Slots past the end have generation 0.
    pub(crate) generations: Vec<[u32; PAGE]>,
    /// For each page, the types whose column has a block there, ascending. A despawn visits only
    /// these, however many types the world has.
    pub(crate) types: Vec<SmallVec<[u32; 8]>>,
    pub(crate) len: usize,
}

impl Slots {
    #[inline]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.generations.as_flattened().get(entity.slot() as usize) == Some(&entity.generation())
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

    #[inline]
    fn set_generation(&mut self, slot: u32, generation: u32) {
        let (page, place) = split(slot);
        if self.generations.len() <= page as usize {
            self.extend_to(page);
        }
        self.generations[page as usize][place] = generation;
    }

    #[cold]
    fn extend_to(&mut self, page: u32) {
        self.generations.resize(page as usize + 1, [0; PAGE]);
    }

    /// Brings a reserved handle to life.
    #[inline]
    pub(crate) fn activate(&mut self, entity: Entity) {
        self.set_generation(entity.slot(), entity.generation());
        self.len += 1;
    }

    /// Brings the `count` free slots from `slot` on, which are in one page, to life.
    pub(crate) fn activate_run(&mut self, slot: u32, count: usize, entities: &mut Vec<Entity>) {
        let (page, place) = split(slot);
        if self.generations.len() <= page as usize {
            self.extend_to(page);
        }
        let generations = &mut self.generations[page as usize][place..place + count];
        generations.iter_mut().for_each(|generation| *generation |= 1);
        let handle = |(at, &generation)| Entity::new(slot + at as u32, generation);
        entities.extend(generations.iter().enumerate().map(handle));
        self.len += count;
    }

    /// Makes a live or reserved handle stale. Returns whether its slot can be used again.
    #[inline]
    pub(crate) fn expire(&mut self, entity: Entity) -> bool {
        self.len -= usize::from(self.contains(entity));
        let generation = entity.generation().saturating_add(1).min(RETIRED);
        self.set_generation(entity.slot(), generation);
        generation != RETIRED
    }

    /// The types that the entity in `slot` may have.
    #[inline]
    pub(crate) fn types_near(&self, slot: u32) -> &[u32] {
        self.types.get(split(slot).0 as usize).map_or(&[], |types| types)
    }

    /// Records that the column of type `index` has opened a block on the page of `slot`.
    #[cold]
    pub(crate) fn note_type(&mut self, slot: u32, index: u32) {
        let page = split(slot).0 as usize;
        if self.types.len() <= page {
            self.types.resize_with(page + 1, SmallVec::new);
        }
        if let Err(at) = self.types[page].binary_search(&index) {
            self.types[page].insert(at, index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_retires_before_its_generation_wraps() {
        let mut slots = Slots::default();
        let second_last = Entity::new(3, RETIRED - 3);
        slots.activate(second_last);
        assert!(slots.expire(second_last));

        let last = slots.entity(3);
        slots.activate(last);
        assert!(slots.contains(last) && !slots.contains(second_last));
        assert!(!slots.expire(last));
        assert!(!slots.contains(last) && !slots.contains(Entity::new(3, 1)));
        assert_eq!(slots.len, 0);
    }
}
