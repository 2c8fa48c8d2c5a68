//! The definitions that a world has loaded.

use super::compile::Groundwork;
use super::error::SpawnError;
use super::family::{self, Family, Kin};
use super::handle::{Definition, key_of};
use super::lineage::{self, Lineage};
use super::part::PlannedPart;
use super::sources::Sources;
use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::base::order;
use crate::engine::hooks::{Content, Description, Extension, Install};
use crate::engine::state::State;
use crate::mail::terms::{Part, Terms};
use crate::storage::entities::Entities;
use crate::storage::mask::split;
use crate::storage::type_map::TypeMap;
use crate::storage::values::Values;
use ecs_format::hints::closest;
use ecs_format::node::normal;
use std::sync::Arc;

/// One entity of a definition: checked, typed, and in the order that it is built in.
pub(crate) struct Plan {
    /// For a child, its path.
    pub(crate) definition: Definition,
    pub(crate) key: u64,
    /// The kind whose pages its entities fill. For a definition it is `key`, so a page tells where
    /// its entities came from. Children can be many and different, so they share pages by type.
    pub(crate) kind: u64,
    /// By index.
    pub(crate) parts: Vec<PlannedPart>,
    /// How many of `parts` are Attributes.
    pub(crate) attributes: usize,
    /// Whether any of `parts` hears `Attached`.
    pub(crate) hears_attached: bool,
    /// The Attributes that are left to overrides or to the target.
    pub(crate) requires: Vec<u32>,
    pub(crate) children: Vec<Arc<Plan>>,
    /// The states that it enters, and whether it or a descendant names a member of the family.
    pub(crate) terms: Terms,
    pub(super) kin: Kin,
}

impl Plan {
    /// Whether it or a descendant names a member of the family.
    pub(super) fn names_kin(&self) -> bool {
        !self.kin.is_empty() || self.children.iter().any(|child| child.names_kin())
    }

    /// Whether one of its states has the part.
    pub(crate) fn has_in_state(&self, part: Part) -> bool {
        self.terms.states.iter().any(|state| state.parts.contains(&part))
    }

    pub(crate) fn part(&self, index: u32) -> Option<&PlannedPart> {
        self.parts.binary_search_by_key(&index, |part| part.index).ok().map(|at| &self.parts[at])
    }
}

/// By key.
pub(crate) type Plans = Map<u64, Arc<Plan>>;

/// The result of a world's last successful load. It changes only while no other world shares it.
#[derive(Clone, Default)]
pub(crate) struct Library {
    pub(super) sources: Sources,
    pub(super) groundwork: Groundwork,
    /// What can be spawned.
    pub(crate) plans: Plans,
    /// Those, their children, and the last version of each that has been deleted. A file that
    /// vanishes while it is saved thus still has a version for the next one to be compared with.
    pub(crate) known: Plans,
    pub(crate) abstracts: Vec<String>,
}

impl Library {
    #[inline(always)]
    pub(crate) fn find(&self, (key, name): (u64, &str)) -> Option<&Plan> {
        match self.plans.get(&key) {
            Some(plan) => Some(plan),
            None => self.find_composed(name),
        }
    }

    #[cold]
    fn find_composed(&self, name: &str) -> Option<&Plan> {
        self.plans.get(&key_of(&normal(name))).map(|plan| &**plan)
    }

    /// What can be spawned, by name.
    pub(crate) fn definitions(&self) -> Vec<Definition> {
        let mut all: Vec<_> = self.plans.values().map(|plan| plan.definition).collect();
        order::sort(&mut all);
        all
    }

    /// Why `find` found nothing.
    #[cold]
    pub(crate) fn explain(&self, name: &str) -> SpawnError {
        let name = normal(name);
        if self.abstracts.contains(&name) {
            return SpawnError::Abstract { name };
        }
        let suggestion = closest(&name, self.definitions().into_iter().map(Definition::name));
        SpawnError::Unknown { name, suggestion: suggestion.map(str::to_owned) }
    }
}

/// What a world keeps of definitions. None of it is part of its state.
pub(crate) struct LoadedLibrary {
    /// The index of `Lineage`.
    pub(super) lineage: u32,
    library: Arc<Library>,
    /// A second handle, to lend without counting references while the world is changed.
    spare: Option<Arc<Library>>,
    /// The family that is being built, if its members name each other.
    pub(super) family: Option<Family>,
}

const NOT_INSTALLED: &str = "`#[world(definitions)]` installs them";

impl LoadedLibrary {
    #[inline(always)]
    pub(crate) fn of(entities: &Entities) -> &Self {
        entities.extension_data.get().expect(NOT_INSTALLED)
    }

    #[inline(always)]
    pub(super) fn of_mut(state: &mut State) -> &mut Self {
        state.entities.extension_data.get_mut().expect(NOT_INSTALLED)
    }

    #[inline(always)]
    pub(crate) fn library(&self) -> &Arc<Library> {
        &self.library
    }

    pub(super) fn replace(&mut self, library: &Arc<Library>) {
        if !Arc::ptr_eq(&self.library, library) {
            (self.library, self.spare) = (library.clone(), None);
        }
    }

    /// The library, to be changed. If it is shared, it is copied first.
    pub(super) fn library_mut(&mut self) -> &mut Library {
        self.spare = None;
        Arc::make_mut(&mut self.library)
    }

    #[inline]
    pub(super) fn lend(&mut self) -> Arc<Library> {
        self.spare.take().unwrap_or_else(|| self.library.clone())
    }

    /// Takes back what `lend` gave.
    #[inline]
    pub(super) fn give_back(&mut self, library: Arc<Library>) {
        self.spare = Some(library);
    }
}

struct DefinitionsExtension {
    lineage: u32,
    empty: Arc<Library>,
}

impl DefinitionsExtension {
    /// The key of the definition that a request with `parts` notes as a lineage, if it does.
    fn planned(&self, state: &mut State, parts: &[u32]) -> Option<u64> {
        let waiting =
            parts.contains(&self.lineage).then(|| state.queue().first_values(self.lineage))?;
        waiting.last(1).get::<Lineage>().key()
    }

    fn known(state: &State, key: u64) -> Option<&Arc<Plan>> {
        LoadedLibrary::of(&state.entities).library.known.get(&key)
    }
}

impl Extension for DefinitionsExtension {
    fn start(&self, data: &mut TypeMap) {
        data.add(LoadedLibrary {
            lineage: self.lineage,
            library: self.empty.clone(),
            spare: None,
            family: None,
        });
    }

    fn share_content(&self, into: &mut TypeMap, from: &TypeMap) {
        if let Some((into, from)) = into.get_mut::<LoadedLibrary>().zip(from.get::<LoadedLibrary>())
        {
            into.replace(&from.library);
        }
    }

    fn describe(&self, _: &State, _: Entity, description: &mut Description) {
        description.carriers.push(self.lineage);
    }

    fn content(&self) -> Option<&dyn Content> {
        Some(self)
    }

    fn brings_children(&self, state: &mut State, parts: &[u32]) -> bool {
        let plan = self.planned(state, parts).and_then(|key| Self::known(state, key));
        plan.is_some_and(|plan| !plan.children.is_empty())
    }

    fn name_build(
        &self,
        state: &mut State,
        on: Entity,
        parts: &[u32],
        applies: bool,
    ) -> Option<&'static str> {
        let of_page =
            |state: &mut State| (!applies).then(|| state.allocator().kind_of(split(on.slot()).0));
        let key = self.planned(state, parts).or_else(|| of_page(state))?;
        Some(Self::known(state, key)?.definition.name())
    }

    fn begin_build(
        &self,
        state: &mut State,
        entity: Entity,
        parts: &[u32],
        terms: &Terms,
        _: &mut Vec<Part>,
    ) {
        if let Some(plan) = terms.family.and_then(|key| Self::known(state, key)).cloned() {
            family::begin(state, entity, &plan, parts);
        }
    }

    fn end_build(&self, state: &mut State, _: Entity, terms: &Terms) {
        if terms.family.is_some() {
            family::end(state);
        }
    }

    fn settle(&self, state: &mut State) {
        LoadedLibrary::of_mut(state).family = None;
    }
}

impl Content for DefinitionsExtension {
    fn carrier(&self) -> u32 {
        self.lineage
    }

    fn checksum(&self, data: &TypeMap) -> u64 {
        data.get::<LoadedLibrary>().expect(NOT_INSTALLED).library.sources.checksum()
    }

    fn list(&self, state: &State) -> Vec<(&'static str, Vec<u32>)> {
        let plans = LoadedLibrary::of(&state.entities).library.plans.values();
        let mut all: Vec<_> = plans.map(|it| (it.definition.name(), it.requires.clone())).collect();
        order::sort_by_key(&mut all, |it| it.0);
        all
    }

    fn definition_of(&self, state: &State, entity: Entity) -> Option<&'static str> {
        Some(Self::known(state, lineage::spawned_as(state, entity))?.definition.name())
    }

    fn spawn(
        &self,
        state: &mut State,
        name: &str,
        given: Vec<(u32, Values)>,
    ) -> Result<Entity, String> {
        let library = LoadedLibrary::of(&state.entities).library.clone();
        let plan = library.find((key_of(name), name)).ok_or_else(|| library.explain(name));
        plan.and_then(|plan| super::spawn::spawn_with(state, plan, given))
            .map_err(|it| it.to_string())
    }
}

/// What the key `definitions` brings. It is given the index of `Lineage`.
pub const INSTALL: Install = Install(|registry, lineage| {
    registry.entry_mut(lineage).hooks.place = Some(lineage::place);
    registry.add_extension(DefinitionsExtension { lineage, empty: Arc::default() });
});
