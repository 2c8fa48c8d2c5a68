//! The methods of a world that has definitions.

use super::error::{LoadError, SpawnError};
use super::handle::{Definition, Named};
use super::library::LoadedLibrary;
use super::lineage::spawned_as;
use super::reload::{self, Changes};
use super::source::{Embedded, Source};
use super::spawn::build_plan;
use crate::base::entity::Entity;
use crate::engine::schema::{Schema, TypedState};
use crate::engine::state::clear_on_panic;
use crate::world::bundle::{Bundle, Insert};

/// The further methods of a world that is marked `#[world(..., definitions)]`.
///
/// Files can name each of its Attributes and Behaviors that is `Clone`, `Serialize` and
/// `Deserialize`. A copy of the world shares its definitions. They are no part of a save or a
/// checksum, and loading a save keeps them.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` has no definitions",
    note = "add `definitions` to the `#[world]` on `{Self}`"
)]
pub trait Definitions: Schema {
    #[doc(hidden)]
    const __EMBEDDED: Embedded;

    /// The folder that `#[world(definitions = "...")]` checked and put in the program, to pass to
    /// [`load_definitions`](Self::load_definitions). It is empty if no folder was named.
    fn embedded_definitions() -> Source {
        Source::embedded(Self::__EMBEDDED)
    }

    /// Reads and checks `source`, and adds its definitions to those of other sources, which they may
    /// extend and name.
    ///
    /// A source that was loaded before is replaced. Each value that changed is then also set on the
    /// living entities that still have the old one, and parts that were added or removed are added
    /// to them or removed. Guards, `Attached` and `Detached` run as for the host's other calls.
    ///
    /// # Errors
    /// All that is wrong, in any of the sources, with this one in place. Nothing has changed.
    fn load_definitions(&mut self, source: Source) -> Result<Changes, LoadError> {
        reload::load(&mut self.__state_mut().state, source)
    }

    /// Spawns a definition and its children. `overrides` is `()`, a value, a prefab or a tuple,
    /// whose parts replace the definition's own or are added to them.
    ///
    /// # Errors
    /// If the definition is unknown or abstract, or the entity would lack a required Attribute.
    #[inline]
    fn spawn_definition(
        &mut self,
        which: impl Named,
        overrides: impl Insert<Self>,
    ) -> Result<Entity, SpawnError> {
        build(self.__state_mut(), which.identify(), None, overrides)
    }

    /// Puts the parts of a definition on `entity`, as [`insert`](crate::World::insert) does, and
    /// gives it the definition's children.
    ///
    /// # Errors
    /// As for [`spawn_definition`](Self::spawn_definition), or if `entity` is not alive.
    fn apply_definition(
        &mut self,
        entity: Entity,
        which: impl Named,
        overrides: impl Insert<Self>,
    ) -> Result<(), SpawnError> {
        let world = self.__state_mut();
        world.state.entities.live_slot(entity).ok_or(SpawnError::Dead { entity })?;
        build(world, which.identify(), Some(entity), overrides).map(drop)
    }

    /// The handle of the loaded definition `name`, unless it is abstract.
    fn definition(&self, name: impl Named) -> Option<Definition> {
        let library = LoadedLibrary::of(&self.__state().state.entities).library();
        Some(library.find(name.identify())?.definition)
    }

    /// The loaded definitions that are not abstract, in the order of their names.
    fn definitions(&self) -> Vec<Definition> {
        LoadedLibrary::of(&self.__state().state.entities).library().definitions()
    }

    /// The definition that `entity` was spawned from. For a child, the name is a path, such as
    /// `tank/turret`, which cannot be spawned.
    fn definition_of(&self, entity: Entity) -> Option<Definition> {
        let state = &self.__state().state;
        let key = state.entities.live_slot(entity).map(|_| spawned_as(state, entity))?;
        Some(LoadedLibrary::of(&state.entities).library().known.get(&key)?.definition)
    }
}

/// A hash of the definition files and scripts that `world` has loaded, which
/// the world's own checksum leaves out. Peers can compare it before a match.
///
/// Any edit counts, a comment's too. The files' folders, order, encoding and line ends do not.
pub fn checksum(world: &impl Definitions) -> u64 {
    LoadedLibrary::of(&world.__state().state.entities).library().sources.checksum()
}

#[inline]
fn build<W: Schema>(
    world: &mut TypedState<W>,
    which: (u64, &str),
    target: Option<Entity>,
    overrides: impl Bundle<W>,
) -> Result<Entity, SpawnError> {
    let library = LoadedLibrary::of_mut(&mut world.state).lend();
    let Some(plan) = library.find(which) else { return Err(library.explain(which.1)) };
    let built = clear_on_panic(world, |world| build_plan(world, plan, target, overrides));
    LoadedLibrary::of_mut(&mut world.state).give_back(library);
    built.map_err(|error| *error)
}
