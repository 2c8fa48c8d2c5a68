//! Putting a load in the place of the last one, and bringing living entities up to date.

use super::compile::compile;
use super::library::{Library, Plan, Plans, Shelf};
use super::part::{Filled, Tuned};
use super::{Definition, LoadError, Source};
use crate::Entity;
use crate::run::cascade::Parts;
use crate::storage::mask::slot_at;
use crate::world::schema::Schema;
use crate::world::state::State;
use std::collections::{BTreeMap, BTreeSet};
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

impl<W: Schema> Plan<W> {
    fn has_parts_of(&self, old: &Self) -> bool {
        let same = |(new, old): (&Filled<W>, &Filled<W>)| {
            new.index == old.index && new.part.same(&*old.part)
        };
        self.parts.len() == old.parts.len() && self.parts.iter().zip(&old.parts).all(same)
    }

    fn is_same(&self, old: &Self) -> bool {
        let mut children = self.children.iter().zip(&old.children);
        (self.key, &self.requires, self.children.len())
            == (old.key, &old.requires, old.children.len())
            && self.has_parts_of(old)
            && children.all(|(new, old)| new.is_same(old))
    }
}

/// Enters `plan` and its descendants, and notes those that replace one with other parts.
fn enter<W: Schema>(plan: &Arc<Plan<W>>, known: &mut Plans<W>, edited: &mut BTreeSet<u64>) {
    if known.insert(plan.key, plan.clone()).is_some_and(|old| !plan.has_parts_of(&old)) {
        edited.insert(plan.key);
    }
    plan.children.iter().for_each(|child| enter(child, known, edited));
}

impl<W: Schema> State<W> {
    pub(crate) fn load_definitions(&mut self, source: Source) -> Result<Changes, LoadError> {
        let (old, (identity, files)) = (self.mail().shelf.share(), source.read());
        let mut sources = old.sources.clone();
        match sources.iter_mut().find(|(other, _)| other.matches(&identity)) {
            Some((_, loaded)) if **loaded == *files => return Ok(Changes::default()),
            Some(loaded) => *loaded = (identity, files.into()),
            None => sources.push((identity, files.into())),
        }
        let files: Vec<_> = sources.iter().flat_map(|(_, files)| files.iter()).collect();
        let compiled = compile(self.registry, &files)?;

        let mut changes = Changes { is_edit: true, ..Changes::default() };
        let (mut known, mut edited) = (old.known.clone(), BTreeSet::new());
        for plan in &compiled.plans {
            enter(plan, &mut known, &mut edited);
            match old.plans.get(&plan.key) {
                None => changes.added.push(plan.definition),
                Some(old) if !plan.is_same(old) => changes.changed.push(plan.definition),
                Some(_) => {}
            }
        }
        let plans = compiled.plans.into_iter().map(|plan| (plan.key, plan)).collect();
        let new = Arc::new(Library { sources, plans, known, abstracts: compiled.abstracts });
        let gone = old.plans.iter().filter(|(key, _)| !new.plans.contains_key(key));
        changes.removed = gone.map(|(_, plan)| plan.definition).collect();
        changes.removed.sort_unstable();

        self.mail().shelf = Shelf::holding(new.clone());
        self.shielded(|state| {
            changes
                .scripts
                .extend(compiled.foreign.iter().flat_map(|foreign| foreign.install(state)));
            for entity in state.made_from(&edited) {
                match state.retune(entity, &old.known, &new.known) {
                    Tuned::Untouched => {}
                    Tuned::Updated => changes.updated += 1,
                    Tuned::Refused => changes.refused += 1,
                }
            }
        });
        Ok(changes)
    }

    /// The entities that any of `keys` was spawned as or applied to, by slot.
    fn made_from(&self, keys: &BTreeSet<u64>) -> Vec<Entity> {
        let slots = &self.scene.slots;
        let pages = 0..if keys.is_empty() { 0 } else { slots.generations.len() as u32 };
        let alive = pages
            .flat_map(|page| slots.alive(page).places().map(move |place| slot_at(page, place)));
        let is_made = |&entity: &Entity| {
            let mut applied = self.lineage(entity).into_iter().flat_map(|lineage| &lineage.applied);
            keys.contains(&self.spawned_as(entity)) || applied.any(|key| keys.contains(key))
        };
        alive.map(|slot| slots.entity(slot)).filter(is_made).collect()
    }

    fn retune(&mut self, entity: Entity, old: &Plans<W>, new: &Plans<W>) -> Tuned {
        let spawned = self.spawned_as(entity);
        let applied = self.lineage(entity).into_iter().flat_map(|lineage| &lineage.applied);
        // For each type, the last definition that gave it to the entity, before and after the edit.
        let (mut before, mut after) = (BTreeMap::new(), BTreeMap::new());
        for key in [&spawned].into_iter().chain(applied) {
            let (Some(old), Some(new)) = (old.get(key), new.get(key)) else { continue };
            before.extend(old.parts.iter().map(|filled| (filled.index, &*filled.part)));
            // An applied definition's effect may be over, so only its values are followed.
            let given =
                new.parts.iter().filter(|it| *key == spawned || old.part(it.index).is_some());
            after.extend(given.map(|filled| (filled.index, &*filled.part)));
        }

        #[cfg(feature = "scripts")]
        [&mut before, &mut after]
            .into_iter()
            .for_each(|parts| parts.retain(|&index, _| !self.holds_scripts(index)));

        let mut result = Tuned::Untouched;
        let versions = old.get(&spawned).zip(new.get(&spawned));
        if let Some((old, new)) = versions {
            #[cfg(feature = "scripts")]
            {
                result = self.shed_scripts(entity, old, new);
            }
            let gone = old
                .parts
                .iter()
                .rev()
                .map(|filled| filled.index)
                .filter(|index| before.contains_key(index));
            for index in
                gone.filter(|index| !after.contains_key(index) && !new.requires.contains(index))
            {
                result = result.max(self.take_off(entity, index));
            }
        }
        for (index, new) in &after {
            if let Some(&old) = before.get(index).filter(|_| self.has(*index, entity)) {
                result = result.max(new.retune(old, self, entity));
            }
        }
        let mut added = Parts::new();
        for &index in
            after.keys().filter(|&&index| !before.contains_key(&index) && !self.has(index, entity))
        {
            added.push(index);
            let is_whole = self.check_parts(entity, &added).is_ok();
            result = result.max(if is_whole { Tuned::Updated } else { Tuned::Refused });
            added.truncate(added.len() - usize::from(!is_whole));
        }
        self.build_with(entity, &mut added, |state, index| after[&index].put(state, entity));
        #[cfg(feature = "scripts")]
        {
            result = result.max(self.retune_scripts(entity, spawned, old, new));
        }
        result
    }

    fn take_off(&mut self, entity: Entity, index: u32) -> Tuned {
        if !self.has(index, entity) {
            return Tuned::Untouched;
        }
        if self.prepare_removal(index, entity).is_err() {
            return Tuned::Refused;
        }
        self.discard(index, entity.slot());
        Tuned::Updated
    }
}
