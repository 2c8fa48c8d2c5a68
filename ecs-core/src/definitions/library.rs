//! The definitions that a world has loaded.

use super::foreign::Dialect;
use super::handle::key_of;
use super::lineage::Lineages;
use super::part::{Filled, Reader};
use super::source::Identity;
use super::{Definition, Named, SpawnError};
use crate::world::schema::Schema;
use ecs_format::file::File;
use ecs_format::node::normal;
use ecs_format::problem::closest;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

/// One entity of a definition: checked, typed, and in the order that it is built in.
pub(crate) struct Plan<W: Schema> {
    /// For a child, its path.
    pub(crate) definition: Definition,
    pub(crate) key: u64,
    /// The kind whose pages its entities fill. For a definition it is `key`, so a page tells where
    /// its entities came from. Children can be many and different, so they share pages by type.
    pub(crate) kind: u64,
    /// By index.
    pub(crate) parts: Vec<Filled<W>>,
    /// How many of `parts` are Attributes.
    pub(crate) attributes: usize,
    /// Whether any of `parts` hears `Attached`.
    pub(crate) greets: bool,
    /// The Attributes that are left to overrides or to the target.
    pub(crate) requires: Vec<u32>,
    pub(crate) children: Vec<Arc<Plan<W>>>,
}

impl<W: Schema> Plan<W> {
    pub(crate) fn part(&self, index: u32) -> Option<&Filled<W>> {
        self.parts
            .binary_search_by_key(&index, |filled| filled.index)
            .ok()
            .map(|at| &self.parts[at])
    }
}

/// Keys are hashes already. Nothing may depend on the order of such a map.
pub(crate) type Plans<W> = HashMap<u64, Arc<Plan<W>>, BuildHasherDefault<Unhashed>>;

#[derive(Default)]
pub(crate) struct Unhashed(u64);

impl Hasher for Unhashed {
    fn write(&mut self, _: &[u8]) {
        unreachable!("keys are `u64`");
    }

    #[inline(always)]
    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// The result of a world's last successful load. It never changes.
pub(crate) struct Library<W: Schema> {
    pub(crate) sources: Vec<(Identity, Arc<[File]>)>,
    /// What can be spawned.
    pub(crate) plans: Plans<W>,
    /// Those, their children, and the last version of each that has been deleted. A file that
    /// vanishes while it is saved thus still has a version for the next one to be compared with.
    pub(crate) known: Plans<W>,
    pub(crate) abstracts: Vec<String>,
}

impl<W: Schema> Default for Library<W> {
    fn default() -> Self {
        let (plans, known) = Default::default();
        Self { sources: Vec::new(), plans, known, abstracts: Vec::new() }
    }
}

impl<W: Schema> Library<W> {
    #[inline(always)]
    pub(crate) fn find(&self, (key, name): (u64, &str)) -> Option<&Plan<W>> {
        match self.plans.get(&key) {
            Some(plan) => Some(plan),
            None => self.find_composed(name),
        }
    }

    #[cold]
    fn find_composed(&self, name: &str) -> Option<&Plan<W>> {
        self.plans.get(&key_of(&normal(name))).map(|plan| &**plan)
    }

    /// What can be spawned, by name.
    pub(crate) fn definitions(&self) -> Vec<Definition> {
        let mut all: Vec<_> = self.plans.values().map(|plan| plan.definition).collect();
        all.sort_unstable();
        all
    }

    /// Why `find` found nothing.
    #[cold]
    pub(crate) fn explain(&self, which: &dyn Named) -> SpawnError {
        let name = normal(which.identify().1);
        if self.abstracts.contains(&name) {
            return SpawnError::Abstract { name };
        }
        let suggestion = closest(&name, self.definitions().into_iter().map(Definition::name));
        SpawnError::Unknown { name, suggestion: suggestion.map(str::to_owned) }
    }
}

/// Where a world keeps its library.
pub(crate) struct Shelf<W: Schema> {
    library: Option<Arc<Library<W>>>,
    /// A second handle, to lend without counting references while the world is changed.
    spare: Option<Arc<Library<W>>>,
}

impl<W: Schema> Default for Shelf<W> {
    fn default() -> Self {
        Self { library: None, spare: None }
    }
}

impl<W: Schema> Clone for Shelf<W> {
    fn clone(&self) -> Self {
        Self { library: self.library.clone(), spare: None }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.library.as_ref().map(Arc::as_ptr) != source.library.as_ref().map(Arc::as_ptr) {
            *self = source.clone();
        }
    }
}

impl<W: Schema> Shelf<W> {
    pub(crate) fn holding(library: Arc<Library<W>>) -> Self {
        Self { library: Some(library), spare: None }
    }

    #[inline(always)]
    pub(crate) fn library(&self) -> Option<&Library<W>> {
        self.library.as_deref()
    }

    #[inline(always)]
    pub(crate) fn lend(&mut self) -> Arc<Library<W>> {
        self.spare.take().unwrap_or_else(|| self.share())
    }

    #[cold]
    pub(crate) fn share(&self) -> Arc<Library<W>> {
        self.library.clone().unwrap_or_default()
    }

    /// Takes back what `lend` gave.
    #[inline(always)]
    pub(crate) fn give_back(&mut self, library: Arc<Library<W>>) {
        self.spare = Some(library);
    }
}

/// What a world type's registry holds for definitions.
pub(crate) struct Table<W: Schema> {
    /// By index.
    pub(crate) readers: Vec<Option<Reader<W>>>,
    pub(crate) lineages: Option<Lineages<W>>,
    pub(crate) dialect: Option<Dialect<W>>,
}

impl<W: Schema> Default for Table<W> {
    fn default() -> Self {
        Self { readers: Vec::new(), lineages: None, dialect: None }
    }
}

impl<W: Schema> Table<W> {
    pub(crate) fn lineages(&self) -> &Lineages<W> {
        self.lineages.as_ref().expect("`#[world(definitions)]` enters them")
    }
}
