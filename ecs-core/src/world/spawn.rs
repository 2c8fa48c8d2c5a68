//! The host's spawns and inserts, whose bundles are checked at compile time.

use super::bundle::{Bundle, Inspect, Sink};
use crate::base::dropped::Unmet;
use crate::base::entity::Entity;
use crate::engine::build;
use crate::engine::registry::Registry;
use crate::engine::schema::{Listed, Schema, TypedColumns, TypedState};
use crate::engine::state::{BesideColumns, State};
use crate::logic::marked::constrain;
use crate::mail::queue::RequestQueue;
use crate::mail::request::Parts;
use crate::mail::terms::{Part, PartList, StateOutline, Terms};
use crate::storage::allocator::Allocator;
use crate::storage::column::fill::{Filler, MOST_PARTS, Row};
use crate::storage::slots::Slots;
use std::any::TypeId;

/// Runs each part's guard. That comes first, so that no user code runs on a half-built entity.
struct Constrain;

impl<W: Schema> Inspect<W> for Constrain {
    #[inline(always)]
    fn part<T: Listed<W>>(&mut self, value: &mut T) {
        constrain(value);
    }
}

/// The index of each part of `bundle`.
pub(crate) fn indices<W: Schema>(bundle: &mut impl Bundle<W>) -> Parts {
    let mut parts = Parts::new();
    bundle.inspect(&mut parts);
    parts
}

impl<W: Schema> Inspect<W> for Parts {
    #[inline]
    fn part<T: Listed<W>>(&mut self, _: &mut T) {
        self.push(T::INDEX);
    }
}

/// The states that `bundle` enters.
#[inline]
pub(crate) fn terms<W: Schema, B: Bundle<W>>(bundle: &mut B, registry: &Registry) -> Terms {
    let mut outliner =
        Outliner { registry, parts: Vec::new(), starts: Vec::new(), terms: Terms::default() };
    if const { B::HAS_STATES } {
        bundle.inspect(&mut outliner);
    }
    outliner.terms
}

struct Outliner<'a> {
    registry: &'a Registry,
    parts: Vec<Part>,
    /// Where the parts of each state that has not ended start.
    starts: Vec<usize>,
    terms: Terms,
}

impl Outliner<'_> {
    fn outline(&mut self, machine: TypeId, requires: &[TypeId]) {
        let parts = &self.parts[self.starts.pop().unwrap_or(0)..];
        let listed = |ty: &TypeId| self.registry.find(*ty).map(Part::Listed);
        let (parts, requires) =
            (PartList::from_slice(parts), requires.iter().filter_map(listed).collect());
        self.terms.states.extend(listed(&machine).map(|machine| StateOutline {
            machine,
            parts,
            requires,
        }));
    }
}

impl<W: Schema> Inspect<W> for Outliner<'_> {
    fn part<T: Listed<W>>(&mut self, _: &mut T) {
        self.parts.push(Part::Listed(T::INDEX));
    }

    fn begin_state(&mut self) {
        self.starts.push(self.parts.len());
    }

    fn end_state(&mut self, machine: TypeId, requires: &[TypeId]) {
        self.outline(machine, requires);
    }
}

/// Stores parts as they are in one slot, which lacks them if it is `NEW`.
pub(crate) struct Store<'a, W, const NEW: bool> {
    columns: TypedColumns<'a, W>,
    slots: &'a mut Slots,
    slot: u32,
}

impl<'a, W: Schema, const NEW: bool> Store<'a, W, NEW> {
    #[inline(always)]
    pub(crate) fn new(state: &'a mut TypedState<W>, slot: u32) -> Self {
        let (columns, BesideColumns { entities, .. }) = state.split();
        Self { columns, slots: &mut entities.slots, slot }
    }
}

impl<W: Schema, const NEW: bool> Sink<W> for Store<'_, W, NEW> {
    #[inline(always)]
    fn part<T: Listed<W>>(&mut self, value: T) {
        let (column, slot) = (self.columns.column::<T>(), self.slot);
        let opened = || {
            if const { !T::FACTS.sort.is_single() } {
                self.slots.note_type(slot, T::INDEX);
            }
        };
        if NEW {
            column.insert_new(slot, value, opened)
        } else {
            drop(column.insert(slot, value, opened))
        }
    }
}

/// Puts each part of a bundle first among the waiting values of its type.
pub(crate) struct PutFirst<'a>(pub(crate) &'a mut RequestQueue);

impl<W: Schema> Sink<W> for PutFirst<'_> {
    #[inline]
    fn part<T: Listed<W>>(&mut self, value: T) {
        self.0.first_values(T::INDEX).push(value);
    }
}

impl<W: Schema> Sink<W> for Row<'_> {
    #[inline(always)]
    fn part<T: Listed<W>>(&mut self, value: T) {
        self.write(value);
    }
}

#[inline]
pub(super) fn spawn<W: Schema, B: Bundle<W>>(world: &mut TypedState<W>, mut bundle: B) -> Entity {
    if const { B::HAS_STATES } {
        return spawn_on_terms(world, bundle, None);
    }
    bundle.inspect(&mut Constrain);
    let entity = build::create_entity(&mut world.state, B::KIND);
    bundle.unpack(&mut Store::<W, true>::new(world, entity.slot()));
    if world.state.registry.any_added || !B::PLAIN && world.state.registry.any_attached {
        build::notify_spawn(&mut world.state, entity);
    }
    entity
}

/// Spawns a bundle that may enter states, as a child of the live `parent` if there is one.
pub(crate) fn spawn_on_terms<W: Schema, B: Bundle<W>>(
    world: &mut TypedState<W>,
    mut bundle: B,
    parent: Option<Entity>,
) -> Entity {
    let (state, mut parts) = (&mut world.state, indices(&mut bundle));
    let terms = Terms { parent, ..terms(&mut bundle, state.registry) };
    bundle.unpack(&mut PutFirst(state.queue()));
    let entity = build::create_entity(state, B::KIND);
    build::build(state, entity, &mut parts, &terms);
    entity
}

/// Puts a bundle on the live `entity`, all or nothing.
#[inline]
pub(super) fn insert<W: Schema, B: Bundle<W>>(
    world: &mut TypedState<W>,
    entity: Entity,
    bundle: B,
) -> Result<(), Unmet> {
    if B::PLAIN && !world.state.registry.any_added {
        bundle.unpack(&mut Store::<W, false>::new(world, entity.slot()));
        return Ok(());
    }
    insert_checked(world, entity, bundle)
}

#[inline(never)]
fn insert_checked<W: Schema, B: Bundle<W>>(
    world: &mut TypedState<W>,
    entity: Entity,
    mut bundle: B,
) -> Result<(), Unmet> {
    let (state, mut parts) = (&mut world.state, indices(&mut bundle));
    build::check_parts(state, entity, &parts)?;
    let terms = terms(&mut bundle, state.registry);
    bundle.unpack(&mut PutFirst(state.queue()));
    build::build(state, entity, &mut parts, &terms);
    Ok(())
}

pub(super) fn spawn_batch<W: Schema, B: Bundle<W>>(
    world: &mut TypedState<W>,
    mut bundles: impl Iterator<Item = B>,
) -> Vec<Entity> {
    let Some(mut first) = bundles.next() else { return Vec::new() };
    let (parts, count) = (indices(&mut first), bundles.size_hint().0.saturating_add(1));
    let mut entities = Vec::with_capacity(count);
    let holes = reserve(&mut world.state, B::KIND, &parts, count);
    let in_runs = !B::HAS_STATES && can_spawn_in_runs(&world.state, &parts);
    let singles = if in_runs { holes } else { usize::MAX };
    loop {
        entities.push(spawn(world, first));
        if entities.len() >= singles {
            break;
        }
        let Some(next) = bundles.next() else { return entities };
        first = next;
    }
    let (state, handles) = (&mut world.state, &mut entities);
    // Wider stores write the values faster.
    state.entities.isa.run(
        #[inline(always)]
        move || spawn_runs::<W, B>(state, bundles, &parts, handles),
    );
    entities
}

/// Makes room for `count` more entities of the kind `kind`, which have `parts`. Returns how many of
/// them go to scattered holes, which are quicker to fill one by one.
fn reserve(state: &mut State, kind: u64, parts: &[u32], count: usize) -> usize {
    const SHORTEST_RUN: usize = 12;
    let (free, runs) = state.allocator().free(kind);
    let values = count.saturating_sub(free);
    parts.iter().for_each(|&index| state.columns[index as usize].reserve(values));
    state.entities.slots.reserve(values);
    if free < runs * SHORTEST_RUN { free } else { 0 }
}

fn can_spawn_in_runs(state: &State, parts: &[u32]) -> bool {
    let is_silent = |&index: &u32| {
        state.registry.entry(index).attached.is_none()
            && state.registry.hearers(Some(index)).is_empty()
    };
    parts.len() <= MOST_PARTS && parts.iter().all(is_silent)
}

/// Spawns `bundles`, which have `parts`, a run of free slots at a time.
#[inline(always)]
fn spawn_runs<W: Schema, B: Bundle<W>>(
    state: &mut State,
    mut bundles: impl Iterator<Item = B>,
    parts: &[u32],
    entities: &mut Vec<Entity>,
) {
    let mut next = || {
        let mut bundle = bundles.next()?;
        bundle.inspect(&mut Constrain);
        Some(bundle)
    };
    while let Some(first) = next() {
        let mut run = Run::new(state, B::KIND, entities);
        run.add_parts(parts);
        let ran_out = run.filler.fill(
            first,
            run.room - 1,
            &mut next,
            #[inline(always)]
            |bundle, row| bundle.unpack(row),
        );
        if ran_out {
            break;
        }
    }
}

/// Entities in consecutive slots. They come to life when it is dropped, also by a panic.
struct Run<'a> {
    filler: Filler<'a>,
    slots: &'a mut Slots,
    allocator: &'a mut Allocator,
    entities: &'a mut Vec<Entity>,
    slot: u32,
    /// How many slots from `slot` on are free, and have cells.
    room: usize,
}

impl<'a> Run<'a> {
    /// It is large, so it is made where it stays, and is given its parts there.
    #[inline(always)]
    fn new(state: &'a mut State, kind: u64, entities: &'a mut Vec<Entity>) -> Self {
        let (columns, beside) = state.split();
        let (slots, allocator) = (&mut beside.entities.slots, beside.outbox.allocator.get_mut());
        let (slot, room) = allocator.free_run(kind);
        Self { filler: Filler::new(columns, slot), slots, allocator, entities, slot, room }
    }

    fn add_parts(&mut self, parts: &[u32]) {
        for &index in parts {
            if self.filler.add(index) {
                self.slots.note_type(self.slot, index);
            }
        }
        self.room = self.room.min(self.filler.room());
    }
}

impl Drop for Run<'_> {
    #[inline]
    fn drop(&mut self) {
        self.allocator.reserve_run(self.slot, self.filler.count());
        self.slots.activate_run(self.slot, self.filler.count(), self.entities);
    }
}
