//! The host's spawns, whose bundles are known at compile time to be whole.

use crate::Entity;
use crate::marked::constrain;
use crate::storage::allocator::Allocator;
use crate::storage::column::fill::{Filler, MOST_PARTS};
use crate::storage::slots::Slots;
use crate::world::bundle::{Bundle, Inspect, Sink};
use crate::world::schema::{Columns, Listed, Schema, column_mut};
use crate::world::state::{State, unpoisoned};

/// Runs each part's guard. That comes first, so that no user code runs on a half-built entity.
struct Constrain;

impl<W: Schema> Inspect<W> for Constrain {
    #[inline]
    fn part<T: Listed<W>>(&mut self, value: &mut T) {
        constrain(value);
    }
}

/// Stores the parts of a new entity.
struct Store<'a, W: Schema> {
    columns: &'a mut W::Fields<Columns>,
    slots: &'a mut Slots,
    slot: u32,
}

impl<W: Schema> Sink<W> for Store<'_, W> {
    #[inline(always)]
    fn part<T: Listed<W>>(&mut self, value: T) {
        let opened = || self.slots.note_type(self.slot, T::INDEX);
        column_mut::<W, T>(self.columns).insert_new(self.slot, value, opened);
    }
}

/// Makes room for `values` more of each part, and counts the parts.
struct Reserve<'a, W: Schema> {
    columns: &'a mut W::Fields<Columns>,
    values: usize,
    parts: usize,
}

impl<W: Schema> Inspect<W> for Reserve<'_, W> {
    fn part<T: Listed<W>>(&mut self, _: &mut T) {
        column_mut::<W, T>(self.columns).reserve(self.values);
        self.parts += 1;
    }
}

/// Entities in consecutive slots. They come to life when it is dropped, also by a panic.
struct Run<'a, W: Schema> {
    filler: Filler<'a, W>,
    slots: &'a mut Slots,
    allocator: &'a mut Allocator,
    entities: &'a mut Vec<Entity>,
    slot: u32,
}

impl<W: Schema> Inspect<W> for Run<'_, W> {
    #[inline]
    fn part<T: Listed<W>>(&mut self, _: &mut T) {
        self.filler.add::<T>(|| self.slots.note_type(self.slot, T::INDEX));
    }
}

impl<W: Schema> Drop for Run<'_, W> {
    #[inline]
    fn drop(&mut self) {
        self.allocator.reserve_run(self.slot, self.filler.count());
        self.slots.activate_run(self.slot, self.filler.count(), self.entities);
    }
}

impl<W: Schema> State<W> {
    /// A live entity of the kind `kind`, with no parts.
    #[inline(always)]
    pub(crate) fn bear(&mut self, kind: u64) -> Entity {
        if !self.desk().allocator.get_mut().has_stock(kind) {
            self.restock(kind);
        }
        let slot = self.desk().allocator.get_mut().take();
        self.scene.slots.activate(slot)
    }

    /// Finds more slots for `kind`. If they are holes, loads their cells side by side, since the
    /// stores into them would miss the cache one after another.
    #[cold]
    #[inline(never)]
    fn restock(&mut self, kind: u64) {
        if let Some((base, holes)) = self.desk().allocator.get_mut().restock(kind) {
            for &index in self.scene.slots.types_near(base) {
                self.cells(index).prefetch(base, holes);
            }
        }
    }

    /// Where to put parts, as they are, that the live `entity` lacks.
    #[inline(always)]
    pub(crate) fn new_parts(&mut self, entity: Entity) -> impl Sink<W> {
        Store { columns: &mut *self.columns, slots: &mut self.scene.slots, slot: entity.slot() }
    }

    #[inline]
    pub(crate) fn spawn<B: Bundle<W>>(&mut self, mut bundle: B) -> Entity {
        bundle.inspect(&mut Constrain);
        let entity = self.bear(B::KIND);
        bundle.unpack(&mut self.new_parts(entity));
        if !B::PLAIN && self.registry.any_attached {
            self.tell_all(entity, |state, index| state.tell_attached(index, entity));
        }
        entity
    }

    pub(crate) fn spawn_batch<B: Bundle<W>>(
        &mut self,
        mut bundles: impl Iterator<Item = B>,
    ) -> Vec<Entity> {
        let Some(mut first) = bundles.next() else { return Vec::new() };
        let count = bundles.size_hint().0.saturating_add(1);
        let mut entities = Vec::with_capacity(count);
        let values = count.saturating_sub(self.desk().allocator.get_mut().free(B::KIND));
        let mut reserve = Reserve { columns: &mut *self.columns, values, parts: 0 };
        first.inspect(&mut reserve);
        let parts = reserve.parts;
        self.scene.slots.reserve(values);

        let entity = self.spawn(first);
        entities.push(entity);
        let greets =
            |&index: &u32| self.registry.entry(index).attached.is_some() && self.has(index, entity);
        if parts > MOST_PARTS || self.scene.slots.types_near(entity.slot()).iter().any(greets) {
            entities.extend(bundles.map(|bundle| self.spawn(bundle)));
            return entities;
        }
        let handles = &mut entities;
        // Wider stores write the values faster.
        self.scene.isa.run(
            #[inline(always)]
            move || self.spawn_runs(bundles, handles),
        );
        entities
    }

    /// Spawns `bundles`, none of whose parts hears `Attached`, a run of free slots at a time.
    #[inline(always)]
    fn spawn_runs<B: Bundle<W>>(
        &mut self,
        mut bundles: impl Iterator<Item = B>,
        entities: &mut Vec<Entity>,
    ) {
        let Self { columns, scene, mail, .. } = self;
        let allocator = unpoisoned(mail.get_mut()).desk.allocator.get_mut();
        let mut next = || {
            let mut bundle = bundles.next()?;
            bundle.inspect(&mut Constrain);
            Some(bundle)
        };
        while let Some(mut first) = next() {
            let (slot, room) = allocator.free_run(B::KIND);
            let filler = Filler::new(&mut **columns, slot);
            let mut run = Run { filler, slots: &mut scene.slots, allocator, entities, slot };
            first.inspect(&mut run);
            if run.filler.fill(first, room - 1, &mut next) {
                break;
            }
        }
    }
}
