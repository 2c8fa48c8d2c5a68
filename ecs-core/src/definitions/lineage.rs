//! Which definitions an entity was made from.
//!
//! For most entities the page says it all. Children, parents, and entities that a definition was
//! applied to also have a `Lineage`, which is an ordinary Attribute and so is copied and saved.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::library::LoadedLibrary;
use super::spawn::spawn_child;
use crate::base::entity::Entity;
use crate::engine::state::State;
use crate::storage::mask::split;
use ecs_macros::attribute;
use serde::{Deserialize, Serialize};

/// The keys of definitions. As part of a request, it has just the one that is spawned or applied.
#[attribute(crate = crate, name = "DefinitionLineage")]
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lineage {
    pub(crate) spawned: Option<u64>,
    /// Each once, the latest last.
    pub(crate) applied: Vec<u64>,
}

impl Lineage {
    pub(crate) fn spawned(key: u64) -> Self {
        Self { spawned: Some(key), applied: Vec::new() }
    }

    /// The one key of that which is part of a request.
    pub(super) fn key(&self) -> Option<u64> {
        self.spawned.or(self.applied.first().copied())
    }

    pub(crate) fn applied(key: u64) -> Self {
        Self { spawned: None, applied: vec![key] }
    }
}

/// The place hook of `Lineage`.
pub(super) fn place(state: &mut State, entity: Entity) {
    let index = LoadedLibrary::of(&state.entities).lineage;
    let lineage = state.queue().first_values(index).pop();
    adopt(state, entity, lineage);
}

/// Adds the one definition in `new` to the lineage of the live `entity`, and spawns its children.
///
/// `Lineage` is a world's last Attribute, so this runs when the entity has its other Attributes and
/// none of its new Behaviors. A family is thus one request, and is made or dropped whole.
pub(super) fn adopt(state: &mut State, entity: Entity, new: Lineage) {
    let Some(key) = new.key() else { return };
    let (index, slot) = (LoadedLibrary::of(&state.entities).lineage, entity.slot());
    let column = state.columns[index as usize].typed_mut::<Lineage>();
    if let Some(lineage) = column.get_mut(slot) {
        lineage.applied.retain(|&other| other != key);
        lineage.applied.push(key);
    } else {
        column.insert(slot, new, || state.entities.slots.note_type(slot, index));
    }
    let library = LoadedLibrary::of_mut(state).lend();
    for child in library.known.get(&key).iter().flat_map(|plan| &plan.children) {
        spawn_child(state, child, entity);
    }
    LoadedLibrary::of_mut(state).give_back(library);
}

fn lineage(state: &State, entity: Entity) -> Option<&Lineage> {
    let index = LoadedLibrary::of(&state.entities).lineage;
    state.columns[index as usize].typed().get(entity.slot())
}

/// The key of what the live `entity` was spawned as, be that a definition or not.
pub(super) fn spawned_as(state: &State, entity: Entity) -> u64 {
    let of_page = || state.lock_outbox().allocator.borrow().kind_of(split(entity.slot()).0);
    lineage(state, entity).and_then(|lineage| lineage.spawned).unwrap_or_else(of_page)
}

/// That key, then those of the definitions that were applied to the live `entity`.
pub(super) fn keys(state: &State, entity: Entity) -> impl Iterator<Item = u64> {
    let applied = lineage(state, entity).into_iter().flat_map(|lineage| &lineage.applied);
    [spawned_as(state, entity)].into_iter().chain(applied.copied())
}
