//! Putting a load in the place of the last one, and bringing living entities up to date.

use super::compile::{Compiled, Groundwork, compile, compile_after};
use super::error::LoadError;
use super::foreign::script_compiler;
use super::handle::Definition;
use super::library::{Library, LoadedLibrary, Plan, Plans};
use super::lineage;
use super::part::Tuned;
use super::source::{Identity, Source};
use super::sources::Sources;
use crate::base::entity::Entity;
use crate::base::order;
use crate::engine::build;
use crate::engine::state::{State, clear_on_panic};
use crate::mail::request::Parts;
use crate::mail::terms::{Part, Terms};
use ecs_format::file::File;
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::sync::Arc;

/// What a successful load did. The lists are in the order of names, and leave out abstract
/// definitions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The definitions that are new.
    pub added: Vec<Definition>,
    /// Those that now give another entity, if only through what they inherit or through a child.
    pub changed: Vec<Definition>,
    /// Those that are gone. Their living entities stay as they are.
    pub removed: Vec<Definition>,
    /// The script Behaviors and Attributes that are new or edited.
    pub scripts: Vec<String>,
    /// How many living entities took the edit.
    pub updated: usize,
    /// How many could not take all of it: a Behavior there requires a part that was removed, an
    /// added Behavior lacks its Attribute there, or a type's `Deserialize` refused the merged value.
    pub refused: usize,
    /// Whether any file differs from the last load, if only in a comment.
    pub(crate) is_edit: bool,
}

impl Changes {
    /// Whether no definition was added, changed or removed, and no script is new or edited.
    pub fn is_empty(&self) -> bool {
        self.added.is_empty()
            && self.changed.is_empty()
            && self.removed.is_empty()
            && self.scripts.is_empty()
    }
}

/// One line, such as `changed goblin, orc; updated 12 entities`.
impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pieces = Vec::new();
        for (verb, list) in
            [("added", &self.added), ("changed", &self.changed), ("removed", &self.removed)]
        {
            let names: Vec<_> = list.iter().map(|definition| definition.name()).collect();
            match names.len() {
                0 => {}
                1..=8 => pieces.push(format!("{verb} {}", names.join(", "))),
                count => pieces.push(format!("{verb} {count} definitions")),
            }
        }
        match self.scripts.len() {
            0 => {}
            1..=8 => pieces.push(format!("compiled {}", self.scripts.join(", "))),
            count => pieces.push(format!("compiled {count} scripts")),
        }
        for (verb, count) in [("updated", self.updated), ("could not fully update", self.refused)] {
            let noun = if count == 1 { "entity" } else { "entities" };
            pieces.extend((count != 0).then(|| format!("{verb} {count} {noun}")));
        }
        if pieces.is_empty() {
            f.write_str("no definition changed")
        } else {
            f.write_str(&pieces.join("; "))
        }
    }
}

impl Plan {
    /// Whether its key, or that of a descendant, is among `plans`.
    fn is_any_in(&self, plans: &Plans) -> bool {
        plans.contains_key(&self.key) || self.children.iter().any(|child| child.is_any_in(plans))
    }

    fn has_parts_of(&self, old: &Self) -> bool {
        let mut pairs = self.parts.iter().zip(&old.parts);
        self.parts.len() == old.parts.len() && pairs.all(|(new, old)| new.is_same(old))
    }

    fn is_same(&self, old: &Self) -> bool {
        let mut children = self.children.iter().zip(&old.children);
        (self.key, &self.requires, self.children.len())
            == (old.key, &old.requires, old.children.len())
            && self.terms == old.terms
            && self.kin.is_same(&old.kin)
            && self.has_parts_of(old)
            && children.all(|(new, old)| new.is_same(old))
    }
}

/// Enters `plan` and its descendants, and notes those that replace one with other parts.
fn enter(plan: &Arc<Plan>, known: &mut Plans, edited: &mut HashSet<u64>) {
    if known.insert(plan.key, plan.clone()).is_some_and(|old| !plan.has_parts_of(&old)) {
        edited.insert(plan.key);
    }
    plan.children.iter().for_each(|child| enter(child, known, edited));
}

pub(super) fn load(state: &mut State, source: Source) -> Result<Changes, LoadError> {
    let (identity, files) = source.read();
    let old = LoadedLibrary::of(&state.entities).library();
    let at = old.sources.find(&identity);
    if at.is_some_and(|at| *old.sources.files_of(at) == *files) {
        return Ok(Changes::default());
    }
    // Whatever is out of the ordinary is left to a load of everything, which also finds the words.
    if at.is_none()
        && let Ok(added) = compile_after(&old.groundwork, state.registry, &Vec::from_iter(&files))
        && !added.plans.iter().any(|plan| plan.is_any_in(&old.known))
    {
        return Ok(add(state, identity, files.into(), added));
    }
    let sources = old.sources.with(at, identity, files.into());
    let compiled = compile(state.registry, &sources.files())?;
    Ok(replace(state, sources, compiled))
}

/// Adds a new source, which changes nothing that is there.
fn add(state: &mut State, identity: Identity, files: Arc<[File]>, added: Compiled) -> Changes {
    let Compiled { plans, abstracts, groundwork, is_foreign_new } = added;
    let Groundwork { bodies, weight, catalog, foreign } = groundwork;
    let mut changes = Changes { is_edit: true, ..Changes::default() };
    let library = LoadedLibrary::of_mut(state).library_mut();
    for plan in plans {
        enter(&plan, &mut library.known, &mut HashSet::new());
        changes.added.push(plan.definition);
        library.plans.insert(plan.key, plan);
    }
    library.sources.push(identity, files);
    library.abstracts.extend(abstracts);
    let own = &mut library.groundwork;
    own.bodies.extend(bodies);
    (own.weight, own.catalog, own.foreign) = (weight, catalog, foreign.clone());
    changes
        .scripts
        .extend(foreign.filter(|_| is_foreign_new).iter().flat_map(|it| it.install(state)));
    changes
}

/// Puts `compiled`, which is of all `sources`, in the place of what the world has.
fn replace(state: &mut State, sources: Sources, compiled: Compiled) -> Changes {
    let Compiled { plans, abstracts, groundwork, .. } = compiled;
    let old = LoadedLibrary::of(&state.entities).library().clone();
    let mut changes = Changes { is_edit: true, ..Changes::default() };
    let (mut known, mut edited) = (old.known.clone(), HashSet::new());
    for plan in &plans {
        enter(plan, &mut known, &mut edited);
        match old.plans.get(&plan.key) {
            None => changes.added.push(plan.definition),
            Some(old) if !plan.is_same(old) => changes.changed.push(plan.definition),
            Some(_) => {}
        }
    }
    let plans = plans.into_iter().map(|plan| (plan.key, plan)).collect();
    let new = Arc::new(Library { sources, groundwork, plans, known, abstracts });
    let gone = old.plans.iter().filter(|(key, _)| !new.plans.contains_key(key));
    changes.removed = gone.map(|(_, plan)| plan.definition).collect();
    order::sort(&mut changes.removed);

    LoadedLibrary::of_mut(state).replace(&new);
    clear_on_panic(state, |state| {
        changes.scripts.extend(new.groundwork.foreign.iter().flat_map(|it| it.install(state)));
        for entity in made_from(state, &edited) {
            match retune(state, entity, &old.known, &new.known) {
                Tuned::Untouched => {}
                Tuned::Updated => changes.updated += 1,
                Tuned::Refused => changes.refused += 1,
            }
        }
    });
    changes
}

/// The entities that any of `keys` was spawned as or applied to, by slot.
fn made_from(state: &State, keys: &HashSet<u64>) -> Vec<Entity> {
    if keys.is_empty() {
        return Vec::new();
    }
    let is_made = |&entity: &Entity| lineage::keys(state, entity).any(|key| keys.contains(&key));
    state.entities.slots.living().filter(is_made).collect()
}

fn retune(state: &mut State, entity: Entity, old: &Plans, new: &Plans) -> Tuned {
    let keys: Vec<_> = lineage::keys(state, entity).collect();
    let (spawned, scripts) = (keys[0], script_compiler(state.registry));
    // For each type, the last definition that gave it to the entity, before and after the edit.
    let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
    for key in &keys {
        let (Some(old), Some(new)) = (old.get(key), new.get(key)) else { continue };
        before.extend(old.parts.iter().map(|part| (part.index, part)));
        // An applied definition's effect may be over, so only its values are followed.
        let given = new.parts.iter().filter(|it| *key == spawned || old.part(it.index).is_some());
        after.extend(given.map(|part| (part.index, part)));
    }
    if let Some(carrier) = scripts.map(|scripts| scripts.carrier()) {
        before.remove(&carrier);
        after.remove(&carrier);
    }

    let mut result = Tuned::Untouched;
    if let Some((old, new)) = old.get(&spawned).zip(new.get(&spawned)) {
        result = scripts.map_or(result, |scripts| scripts.shed(state, entity, old, new));
        let had =
            old.parts.iter().rev().map(|part| part.index).filter(|it| before.contains_key(it));
        let had = had.filter(|&index| !old.has_in_state(Part::Listed(index)));
        for index in had.filter(|index| !after.contains_key(index) && !new.requires.contains(index))
        {
            result = result.max(take_off(state, entity, index));
        }
    }
    for (index, new) in &after {
        if let Some(old) = before.get(index).filter(|_| state.has(*index, entity)) {
            result = result.max(new.retune(old, state, entity));
        }
    }
    let mut added = Parts::new();
    // The entity may have left a state since, and no path can be followed once a family lives.
    let is_for_new_ones = |index: &u32| {
        new.get(&spawned)
            .is_some_and(|it| it.has_in_state(Part::Listed(*index)) || it.kin.parts.contains(index))
    };
    let is_new =
        |it: &&u32| !before.contains_key(*it) && !state.has(**it, entity) && !is_for_new_ones(it);
    for &index in after.keys().filter(is_new) {
        added.push(index);
        let is_whole = build::check_parts(state, entity, &added).is_ok();
        result = result.max(if is_whole { Tuned::Updated } else { Tuned::Refused });
        added.truncate(added.len() - usize::from(!is_whole));
    }
    build::build_with(state, entity, &mut added, Terms::NONE, |state, index| {
        after[&index].put(state, entity)
    });
    scripts.map_or(result, |scripts| result.max(scripts.retune(state, entity, &keys, old, new)))
}

fn take_off(state: &mut State, entity: Entity, index: u32) -> Tuned {
    if !state.has(index, entity) {
        return Tuned::Untouched;
    }
    build::remove(state, index, entity).map_or(Tuned::Refused, |()| Tuned::Updated)
}
