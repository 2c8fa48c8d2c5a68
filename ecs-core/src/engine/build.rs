//! Putting parts on entities and taking them off, so that each Behavior always has what it requires.
//!
//! A world numbers its Attributes before its Behaviors, and its Behaviors in schedule order. Parts
//! go on in that order and come off in the reverse, so the rule holds even if a panic cuts in.

use super::deliver::{notify_attached, notify_detached};
use super::despawn::for_each_type;
use super::hooks::Requirer;
use super::notices::{Happening, announce};
use super::reshape;
use super::state::{BesideColumns, State};
use crate::base::dropped::{Refusal, Unmet};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::logic::builtin::DetachReason;
use crate::logic::outbox::Outlet;
use crate::mail::request::Op;
use crate::mail::terms::{Part, Terms};
use crate::storage::column::UntypedColumn;
use crate::storage::slots::Slots;
use crate::storage::values::Values;

/// A live entity of the kind `kind`, with no parts.
#[inline(always)]
pub(crate) fn create_entity(state: &mut State, kind: u64) -> Entity {
    let (columns, BesideColumns { entities, outbox, .. }) = state.split();
    let foresee = |base, holes| prefetch_holes(columns, &entities.slots, base, holes);
    let slot = outbox.allocator.get_mut().reserve_and(kind, foresee);
    entities.slots.activate(slot)
}

/// Loads the cells of `holes` side by side, since the stores into them would miss the cache one after
/// another.
#[cold]
#[inline(never)]
fn prefetch_holes(columns: &[UntypedColumn], slots: &Slots, base: u32, holes: u64) {
    for &index in slots.types_near(base) {
        columns[index as usize].prefetch_all(base, holes);
    }
}

/// Moves the last of `values`, as it is, to `slot` of the column `index`. Returns whether that
/// replaced one.
pub(crate) fn store(state: &mut State, index: u32, slot: u32, values: &mut Values) -> bool {
    let (is_single, slots) =
        (state.registry.entry(index).sort.is_single(), &mut state.entities.slots);
    state.columns[index as usize].insert_last(slot, values, || {
        if !is_single {
            slots.note_type(slot, index);
        }
    })
}

/// Gives a resource or System its initial value, if it has one and the world has none yet.
pub(crate) fn start(state: &mut State, index: u32) {
    let entry = state.registry.entry(index);
    if let Some(start) = entry.start.filter(|_| state.presence(index).len() == 0) {
        let mut value = Values::new(entry.value_type());
        start(&mut value);
        store(state, index, 0, &mut value);
    }
}

/// Puts the first waiting value of the type `index` on the live `entity`. Over an Attribute, that is
/// a write.
#[inline(never)]
pub(crate) fn place(state: &mut State, index: u32, entity: Entity) {
    place_inline(state, index, entity);
}

/// As `place`, for a loop over requests.
#[inline(always)]
pub(super) fn place_inline(state: &mut State, index: u32, entity: Entity) {
    let entry = state.registry.entry(index);
    if entry.hooks.place.is_some() || entry.guard.is_some() {
        return place_hooked(state, index, entity);
    }
    place_as_it_is(state, index, entity.slot());
}

#[inline(always)]
fn place_as_it_is(state: &mut State, index: u32, slot: u32) {
    let (columns, BesideColumns { entities, outbox, .. }) = state.split();
    let values = outbox.queue.get_mut().first_values(index);
    columns[index as usize].insert_last(slot, values, || entities.slots.note_type(slot, index));
}

#[inline(never)]
fn place_hooked(state: &mut State, index: u32, entity: Entity) {
    let (entry, slot) = (state.registry.entry(index), entity.slot());
    if let Some(hook) = entry.hooks.place {
        return hook(state, entity);
    }
    let (columns, BesideColumns { entities, outbox, timers }) = state.split();
    if let Some(guard) = entry.guard {
        if let Some(current) = columns[index as usize].get_mut(slot) {
            return (guard.overwrite)(
                current,
                Outlet::new(entities, outbox, timers, index),
                entity,
            );
        }
        (guard.constrain)(outbox.queue.get_mut().first_values(index).last_mut());
    }
    place_as_it_is(state, index, slot);
}

/// Checks that each Behavior among `parts` would have what it requires on `entity`.
#[inline(always)]
pub(crate) fn check_parts(state: &State, entity: Entity, parts: &[u32]) -> Result<(), Unmet> {
    for &behavior in parts {
        for &attribute in &state.registry.entry(behavior).requires {
            if !parts.contains(&attribute) && !state.has(attribute, entity) {
                return Err(Unmet { behavior, attribute });
            }
        }
    }
    Ok(())
}

/// As `check_parts`, for a request, whose values are the first of their types.
#[inline(always)]
pub(super) fn check_request(
    state: &mut State,
    entity: Entity,
    parts: &[u32],
) -> Result<(), Refusal> {
    check_parts(state, entity, parts).map_err(Refusal::Requires)?;
    if state.despawns.is_dying(entity)
        && state.registry.extensions().any(|it| it.brings_children(state, parts))
    {
        return Err(Refusal::Dead);
    }
    let checked = state.registry.build_checker().map(|it| it.check_build(state, entity, parts));
    checked.unwrap_or(Ok(())).map_err(Refusal::Requires)
}

/// Puts the first waiting value of the Attribute `index` on the live `entity`, and tells if it is new.
#[inline(always)]
pub(super) fn insert(state: &mut State, index: u32, entity: Entity) {
    if state.registry.any_added {
        return build(state, entity, &mut [index], Terms::NONE);
    }
    place_inline(state, index, entity);
}

/// Puts `parts`, which have been checked and whose values are the first of their types, on the live
/// `entity`.
#[inline]
pub(crate) fn build(state: &mut State, entity: Entity, parts: &mut [u32], terms: &Terms) {
    build_with(
        state,
        entity,
        parts,
        terms,
        #[inline(always)]
        |state, part| place_inline(state, part, entity),
    );
}

/// As `build`, with `place` to put each part there.
#[inline(always)]
pub(crate) fn build_with(
    state: &mut State,
    entity: Entity,
    parts: &mut [u32],
    terms: &Terms,
    mut place: impl FnMut(&mut State, u32),
) {
    parts.sort_unstable();
    if state.is_hooked || !terms.is_empty() {
        return reshape::build(state, entity, parts, terms, &mut place);
    }
    if state.registry.any_detached {
        for &part in &*parts {
            notify_detached(state, part, entity, DetachReason::Replaced);
        }
    }
    if state.queue().has_binds() {
        reshape::note_replaced(state, entity, parts);
    }
    for &part in &*parts {
        place(state, part);
    }
    if state.registry.any_attached {
        for &part in &*parts {
            notify_attached(state, part, entity);
        }
    }
}

/// The sorted parts of the spawn `op`, if they need no check and the world is not hooked.
#[inline(always)]
pub(super) fn self_sufficient_parts(state: &mut State, op: Op) -> Option<&'static [u32]> {
    state.queue().recipe(op).filter(|_| !state.is_hooked)?.self_sufficient.as_deref()
}

/// Brings the promised `entity` to life with such `parts`, whose values are the first of their types.
/// Not listing, checking and sorting them for each spawn takes 5% off the whole-game benchmark.
#[inline(never)]
pub(super) fn spawn_unchecked(state: &mut State, entity: Entity, parts: &[u32]) {
    state.entities.slots.activate(entity.slot());
    parts.iter().for_each(|&part| place_inline(state, part, entity));
    if state.registry.any_attached {
        parts.iter().for_each(|&part| notify_attached(state, part, entity));
    }
}

/// Tells each Behavior of a new entity that it has arrived, and then who listens of its Attributes.
pub(crate) fn notify_spawn(state: &mut State, entity: Entity) {
    for_each_type(state, entity, |state, index| notify_attached(state, index, entity));
    if state.registry.any_added {
        for_each_type(state, entity, |state, index| {
            if state.has(index, entity) {
                announce(state, Happening::Added, Some(index), entity);
            }
        });
    }
}

/// Whether the Attribute `index` can leave `entity` without a further look.
#[inline(always)]
pub(crate) fn is_free_to_go(state: &State, index: u32, entity: Entity) -> bool {
    let entry = state.registry.entry(index);
    let is_required = || {
        entry.requirers.may_meet(state.entities.slots.signature_near(entity.slot()))
            && entry.required_by.iter().any(|&it| state.has(it, entity))
    };
    !(state.is_hooked || entry.hooks.may_be_required || is_required())
}

/// What keeps the type `index` on `entity`.
pub(crate) fn requirer(state: &State, index: u32, entity: Entity) -> Option<Requirer> {
    if is_free_to_go(state, index, entity) {
        return None;
    }
    let registry = state.registry;
    registry.extensions().find_map(|it| it.requirer(state, entity, index)).or_else(|| {
        let mut behaviors = registry.entry(index).required_by.iter().copied();
        let index = behaviors.find(|&behavior| state.has(behavior, entity))?;
        Some(Requirer { index, name: registry.entry(index).name.into() })
    })
}

/// Refuses to let the type `index` leave `entity` if something there requires it. Otherwise tells
/// those whom it concerns.
pub(crate) fn prepare_removal(
    state: &mut State,
    index: u32,
    entity: Entity,
) -> Result<(), Requirer> {
    let is_hooked = state.is_hooked && state.has(index, entity);
    if is_hooked {
        reshape::remove_companions(state, entity, Part::Listed(index));
    }
    if let Some(requirer) = requirer(state, index, entity) {
        return Err(requirer);
    }
    notify_detached(state, index, entity, DetachReason::Removed);
    if is_hooked {
        announce(state, Happening::Removing, Some(index), entity);
    }
    if state.has(index, entity) {
        reshape::departed(state, entity, Part::Listed(index), DetachReason::Removed);
    }
    Ok(())
}

/// Takes the type `index` off the live `entity`, unless something there requires it.
#[inline]
pub(crate) fn remove(state: &mut State, index: u32, entity: Entity) -> Result<(), Unmet> {
    if !is_free_to_go(state, index, entity) || state.registry.entry(index).sort == Sort::Behavior {
        prepare_removal(state, index, entity)
            .map_err(|requirer| Unmet { behavior: requirer.index, attribute: index })?;
    }
    state.columns[index as usize].discard(entity.slot());
    Ok(())
}

/// Makes a handle that is alive or promised stale for good.
#[inline(always)]
pub(crate) fn free_slot(state: &mut State, entity: Entity) {
    if state.entities.slots.expire(entity) {
        state.allocator().release(entity.slot());
    }
}

/// Makes the live `child` the last child of `parent`.
pub(crate) fn set_parent(state: &mut State, child: Entity, parent: Entity) -> Result<(), Refusal> {
    check_parent(state, parent)?;
    let hierarchy = &mut state.entities.hierarchy;
    if hierarchy.descends_from(parent, child) {
        return Err(Refusal::Cycle);
    }
    hierarchy.unlink(child);
    hierarchy.link(child, parent);
    reshape::reparented(state, child);
    Ok(())
}

/// Checks that anything can be tied to `parent`.
pub(crate) fn check_parent(state: &State, parent: Entity) -> Result<(), Refusal> {
    let is_fit = state.contains(parent) && !state.despawns.is_dying(parent);
    if is_fit { Ok(()) } else { Err(Refusal::Dead) }
}

/// Takes the live `child` from its parent, and returns that parent.
pub(crate) fn remove_parent(state: &mut State, child: Entity) -> Option<Entity> {
    state.entities.hierarchy.unlink(child).inspect(|_| reshape::reparented(state, child))
}
