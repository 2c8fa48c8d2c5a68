//! Putting parts on entities and taking them off, so that each Behavior always has what it requires.
//!
//! A world numbers its Attributes before its Behaviors, and its Behaviors in schedule order. Parts
//! go on in that order and come off in the reverse, so the rule holds even if a panic cuts in.

use super::cascade::Parts;
use super::dropped::{Refusal, Unmet};
use crate::logic::guarded::write;
use crate::marked::{Marked, constrain};
use crate::world::bundle::{Bundle, Inspect, Sink};
use crate::world::schema::{Lanes, Listed, Schema, column_mut};
use crate::world::state::State;
use crate::{Attached, Cx, DetachReason, Detached, Entity, Error};
use std::marker::PhantomData;

impl<W: Schema> State<W> {
    /// Whether the live `entity` has the type `index`.
    #[inline]
    pub(crate) fn has(&self, index: u32, entity: Entity) -> bool {
        self.presence(index).has(entity.slot())
    }

    /// Stores `value` as it is, and returns the value that it replaces.
    #[inline]
    pub(crate) fn store<T: Listed<W>>(&mut self, slot: u32, value: T) -> Option<T> {
        let slots = &mut self.scene.slots;
        column_mut::<W, T>(&mut self.columns).insert(slot, value, || {
            if !T::FACTS.sort.is_single() {
                slots.note_type(slot, T::INDEX);
            }
        })
    }

    /// Drops the value of the type `index` in `slot`, if there is one.
    #[inline]
    pub(crate) fn discard(&mut self, index: u32, slot: u32) {
        (self.registry.entry(index).discard)(&mut self.columns, slot);
    }

    /// Runs `change` as one write to the `T` of the live `entity`.
    #[inline]
    pub(crate) fn write<T: Listed<W>, R>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T) -> R,
    ) -> Option<R> {
        if const { T::HOOKS.copy.is_none() } {
            return column_mut::<W, T>(&mut self.columns).get_mut(entity.slot()).map(change);
        }
        super::turn::lend::<W, T, _>(self, entity, |value, outlet| {
            write(value, &mut Cx::new(outlet, None, None, Some(entity)), |value, _| change(value))
        })
    }

    /// Takes the first value of `T`'s lane and puts it on the live `entity`.
    pub(crate) fn place<T: Listed<W>>(&mut self, entity: Entity) {
        let value = T::field_mut::<Lanes>(&mut self.mail().lanes).queue.get_mut().pop();
        self.put(entity, value);
    }

    /// Puts `value` on the live `entity`. Over an Attribute, that is a write.
    #[inline]
    pub(crate) fn put<T: Listed<W>>(&mut self, entity: Entity, mut value: T) {
        if const { T::HOOKS.copy.is_some() } && self.has(T::INDEX, entity) {
            self.write(entity, |current: &mut T| *current = value);
        } else {
            constrain(&mut value);
            self.store(entity.slot(), value);
        }
    }

    /// Checks that each Behavior among `parts` would have what it requires on `entity`.
    pub(crate) fn check_parts(&self, entity: Entity, parts: &[u32]) -> Result<(), Unmet> {
        for &behavior in parts {
            for &attribute in &self.registry.entry(behavior).requires {
                if !parts.contains(&attribute) && !self.has(attribute, entity) {
                    return Err(Unmet { behavior, attribute });
                }
            }
        }
        Ok(())
    }

    /// Puts `parts`, whose values are first in their lanes, on the live `entity`.
    pub(crate) fn build(&mut self, entity: Entity, parts: &mut [u32]) {
        let registry = self.registry;
        self.build_with(entity, parts, |state, part| (registry.entry(part).place)(state, entity));
    }

    /// Puts `parts`, which have been checked, on the live `entity`, each with `place`.
    #[inline]
    pub(crate) fn build_with(
        &mut self,
        entity: Entity,
        parts: &mut [u32],
        mut place: impl FnMut(&mut Self, u32),
    ) {
        parts.sort_unstable();
        if self.registry.any_detached {
            for &part in &*parts {
                self.tell_detached(part, entity, DetachReason::Replaced);
            }
        }
        for &part in &*parts {
            place(self, part);
        }
        if self.registry.any_attached {
            for &part in &*parts {
                self.tell_attached(part, entity);
            }
        }
    }

    #[inline]
    pub(crate) fn tell_attached(&mut self, index: u32, entity: Entity) {
        if let Some(hear) = self.registry.entry(index).attached {
            hear(self, &mut Attached, Some(entity));
        }
    }

    #[inline]
    fn tell_detached(&mut self, index: u32, entity: Entity, reason: DetachReason) {
        if let Some(hear) = self.registry.entry(index).detached {
            hear(self, &mut Detached { reason }, Some(entity));
        }
    }

    /// Calls `tell` with each type that `entity` may have, in order.
    pub(super) fn tell_all(&mut self, entity: Entity, tell: impl Fn(&mut Self, u32)) {
        let mut at = 0;
        while let Some(&index) = self.scene.slots.types_near(entity.slot()).get(at) {
            tell(self, index);
            at += 1;
        }
    }

    /// Puts a bundle on the live `entity`, all or nothing.
    #[inline]
    pub(crate) fn insert<B: Bundle<W>>(
        &mut self,
        entity: Entity,
        mut bundle: B,
    ) -> Result<(), Unmet> {
        struct Put<'a, W: Schema>(&'a mut State<W>, Entity);

        impl<W: Schema> Sink<W> for Put<'_, W> {
            #[inline]
            fn part<T: Listed<W>>(&mut self, value: T) {
                self.0.put(self.1, value);
            }
        }

        struct List<W>(Parts, PhantomData<W>);

        impl<W: Schema> Inspect<W> for List<W> {
            fn part<T: Listed<W>>(&mut self, _: &mut T) {
                self.0.push(T::INDEX);
            }
        }

        struct PutFirst<'a, W: Schema>(&'a mut W::Fields<Lanes>);

        impl<W: Schema> Sink<W> for PutFirst<'_, W> {
            fn part<T: Listed<W>>(&mut self, value: T) {
                T::field_mut::<Lanes>(self.0).queue.get_mut().push_first(value);
            }
        }

        if B::PLAIN {
            bundle.unpack(&mut Put(self, entity));
            return Ok(());
        }
        let mut list = List(Parts::new(), PhantomData);
        bundle.inspect(&mut list);
        self.check_parts(entity, &list.0)?;
        bundle.unpack(&mut PutFirst::<W>(&mut self.mail().lanes));
        self.build(entity, &mut list.0);
        Ok(())
    }

    /// Refuses to let the type `index` leave `entity` if a Behavior there requires it. Otherwise, if
    /// it is a Behavior, tells it.
    #[inline]
    pub(crate) fn prepare_removal(&mut self, index: u32, entity: Entity) -> Result<(), Unmet> {
        for &behavior in &self.registry.entry(index).required_by {
            if self.has(behavior, entity) {
                #[cfg(feature = "scripts")]
                if self.scripts_spare(Unmet { behavior, attribute: index }, entity) {
                    continue;
                }
                return Err(Unmet { behavior, attribute: index });
            }
        }
        self.tell_detached(index, entity, DetachReason::Removed);
        Ok(())
    }

    /// As `prepare_removal`, in the host's terms.
    #[inline(never)]
    pub(crate) fn prepare_host_removal(&mut self, index: u32, entity: Entity) -> crate::Result {
        self.shielded(|state| state.prepare_removal(index, entity)).map_err(|unmet| {
            let (behavior, attribute) = self.registry.names(unmet);
            #[cfg(feature = "scripts")]
            let behavior = self.script_requiring(unmet, entity).unwrap_or(behavior);
            Error::Required { entity, behavior, attribute }
        })
    }

    /// Despawns the live `entity` and its descendants. All hear `Detached`, parents first, before
    /// any is taken apart.
    #[inline]
    pub(crate) fn despawn(&mut self, entity: Entity) {
        if self.registry.any_detached || self.scene.hierarchy.is_linked(entity) {
            return self.despawn_family(entity);
        }
        self.dismantle(entity);
    }

    #[inline(never)]
    fn despawn_family(&mut self, entity: Entity) {
        if !self.scene.hierarchy.is_linked(entity) {
            self.take_leave(entity);
            return self.dismantle(entity);
        }
        let mut family = std::mem::take(&mut self.family);
        family.extend(self.scene.hierarchy.family(entity));
        family.iter().for_each(|&member| self.take_leave(member));
        while let Some(member) = family.pop() {
            self.dismantle(member);
            self.scene.hierarchy.unlink(member);
        }
        self.family = family;
    }

    #[inline]
    fn take_leave(&mut self, entity: Entity) {
        if self.registry.any_detached {
            let reason = DetachReason::Despawned;
            self.tell_all(entity, |state, index| state.tell_detached(index, entity, reason));
        }
    }

    #[inline]
    fn dismantle(&mut self, entity: Entity) {
        let slot = entity.slot();
        for &index in self.scene.slots.types_near(slot).iter().rev() {
            (self.registry.entry(index).discard)(&mut self.columns, slot);
        }
        self.free_slot(entity);
    }

    #[inline]
    pub(crate) fn free_slot(&mut self, entity: Entity) {
        if self.scene.slots.expire(entity) {
            self.desk().allocator.get_mut().release(entity.slot());
        }
    }

    /// Makes the live `child` the last child of `parent`.
    pub(crate) fn set_parent(&mut self, child: Entity, parent: Entity) -> Result<(), Refusal> {
        let hierarchy = &mut self.scene.hierarchy;
        if !self.scene.slots.contains(parent) {
            return Err(Refusal::Dead);
        }
        if hierarchy.descends_from(parent, child) {
            return Err(Refusal::Cycle);
        }
        hierarchy.unlink(child);
        hierarchy.link(child, parent);
        Ok(())
    }
}

/// Whether putting a `T` on an entity runs no user code and needs no check.
pub const fn is_plain<T: Marked>() -> bool {
    matches!(T::FACTS.sort, crate::marked::Sort::Attribute) && T::HOOKS.copy.is_none()
}
