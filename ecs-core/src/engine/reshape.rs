//! Putting parts on an entity and taking them off, in a world that is [hooked](State::is_hooked).

use super::deliver::{notify_attached, notify_detached};
use super::notices::{Happening, announce};
use super::state::State;
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::order;
use crate::logic::builtin::DetachReason;
use crate::mail::request::Parts;
use crate::mail::terms::{Part, Terms};

/// All that the live `entity` has.
pub(crate) fn parts_of(state: &State, entity: Entity) -> Vec<Part> {
    let near = state.entities.slots.types_near(entity.slot()).iter();
    let mut parts: Vec<_> =
        near.filter(|&&it| state.has(it, entity)).map(|&it| Part::Listed(it)).collect();
    if let Some(foreign) = state.registry.foreign_parts() {
        parts.extend(foreign.on(state, entity).into_iter().map(Part::Foreign));
    }
    parts
}

/// Whether the live `entity` has `part`.
pub(crate) fn has(state: &State, entity: Entity, part: Part) -> bool {
    match part {
        Part::Listed(index) => state.has(index, entity),
        Part::Foreign(key) => {
            state.registry.foreign_parts().is_some_and(|it| it.on(state, entity).contains(&key))
        }
    }
}

pub(crate) fn is_behavior(state: &State, part: Part) -> bool {
    match part {
        Part::Listed(index) => state.registry.entry(index).sort == Sort::Behavior,
        Part::Foreign(key) => {
            state.registry.foreign_parts().is_some_and(|it| it.needs(state, key).is_some())
        }
    }
}

/// Whether `part` is a Behavior that requires `attribute`.
pub(crate) fn requires(state: &State, part: Part, attribute: Part) -> bool {
    match (part, attribute) {
        (Part::Listed(index), Part::Listed(needed)) => {
            state.registry.entry(index).requires.contains(&needed)
        }
        (Part::Listed(_), Part::Foreign(_)) => false,
        (Part::Foreign(key), _) => {
            let needs = state.registry.foreign_parts().and_then(|it| it.needs(state, key));
            needs.is_some_and(|needs| needs.contains(&attribute))
        }
    }
}

/// As [`build_with`](super::build::build_with), for `parts` that are sorted.
#[inline(never)]
pub(super) fn build(
    state: &mut State,
    entity: Entity,
    parts: &[u32],
    terms: &Terms,
    place: &mut dyn FnMut(&mut State, u32),
) {
    state.is_hooked = true;
    if let Some(parent) = terms.parent {
        state.entities.hierarchy.link(entity, parent);
    }
    let mut leaving = Vec::new();
    state.each_extension(|it, state| it.begin_build(state, entity, parts, terms, &mut leaving));
    let (replaced, added): (Parts, Parts) =
        parts.iter().copied().partition(|&it| state.has(it, entity));
    take_off(state, entity, &mut leaving, &replaced);
    parts.iter().for_each(|&part| place(state, part));
    parts.iter().for_each(|&part| notify_attached(state, part, entity));
    added.iter().for_each(|&part| announce(state, Happening::Added, Some(part), entity));
    state.each_extension(|it, state| it.end_build(state, entity, terms));
    if terms.parent.is_some() {
        reparented(state, entity);
    }
}

/// Takes `leaving` off the live `entity`, once those and the `replaced` types have heard of it.
fn take_off(state: &mut State, entity: Entity, leaving: &mut [Part], replaced: &[u32]) {
    let foreign = state.registry.foreign_parts();
    order::sort(leaving);
    let removed = leaving.iter().map(|&part| (part, DetachReason::Removed));
    let replaced = replaced.iter().map(|&index| (Part::Listed(index), DetachReason::Replaced));
    let mut all: Vec<_> = removed.chain(replaced).collect();
    order::sort_by_key(&mut all, |it| it.0);
    for &(part, reason) in &all {
        match part {
            Part::Listed(index) => notify_detached(state, index, entity, reason),
            Part::Foreign(key) => foreign.iter().for_each(|it| it.detach(state, entity, key)),
        }
    }
    for &part in &*leaving {
        if let Part::Listed(index) = part {
            announce(state, Happening::Removing, Some(index), entity);
        }
    }
    all.iter().for_each(|&(part, reason)| departed(state, entity, part, reason));
    // Behaviors go first, so that a panic leaves none without its Attributes.
    order::sort_by_key(leaving, |&part| !is_behavior(state, part));
    for &part in &*leaving {
        match part {
            Part::Listed(index) => state.columns[index as usize].discard(entity.slot()),
            Part::Foreign(key) => foreign.iter().for_each(|it| it.discard(state, entity, key)),
        }
    }
}

/// Takes off the live `entity` all that goes with `part`, if `part` itself can then go.
pub(crate) fn remove_companions(state: &mut State, entity: Entity, part: Part) {
    let mut leaving = Vec::new();
    state.each_extension(|it, state| it.companions(state, entity, part, &mut leaving));
    let keeps_it = |other: &Part| !leaving.contains(other) && requires(state, *other, part);
    if !leaving.is_empty() && !parts_of(state, entity).iter().any(keeps_it) {
        take_off(state, entity, &mut leaving, &[]);
    }
}

/// Tells the extensions that `part` of the live `entity` is being removed or replaced.
pub(crate) fn departed(state: &mut State, entity: Entity, part: Part, reason: DetachReason) {
    let has_binds = state.queue().has_binds();
    state.is_hooked |= has_binds;
    state.each_extension(|it, state| it.departed(state, entity, part, reason));
}

/// As `departed`, for those of `parts` that the live `entity` has.
#[cold]
pub(super) fn note_replaced(state: &mut State, entity: Entity, parts: &[u32]) {
    for &index in parts {
        if state.has(index, entity) {
            departed(state, entity, Part::Listed(index), DetachReason::Replaced);
        }
    }
}

/// Tells the extensions that the live `entity` has got or lost a parent.
#[inline]
pub(crate) fn reparented(state: &mut State, entity: Entity) {
    state.each_extension(|it, state| it.reparented(state, entity));
}
