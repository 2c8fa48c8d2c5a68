//! The methods of a world that has definitions.

use super::source::Embedded;
use super::{Changes, Definition, LoadError, Named, Source, SpawnError};
use crate::world::schema::Schema;
use crate::world::state::unpoisoned;
use crate::{Entity, Insert};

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
        self.__state_mut().load_definitions(source)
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
        let state = self.__state_mut();
        let library = state.mail().shelf.lend();
        let Some(plan) = library.find(which.identify()) else {
            return Err(library.explain(&which));
        };
        let spawned = state.shielded(|state| state.spawn_plan(plan, overrides));
        state.mail().shelf.give_back(library);
        spawned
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
        let state = self.__state_mut();
        state.scene.live_slot(entity).ok_or(SpawnError::Dead { entity })?;
        let library = state.mail().shelf.lend();
        let Some(plan) = library.find(which.identify()) else {
            return Err(library.explain(&which));
        };
        let applied = state.shielded(|state| state.build_plan(plan, Some(entity), overrides));
        state.mail().shelf.give_back(library);
        applied.map(drop)
    }

    /// The handle of the loaded definition `name`, unless it is abstract.
    fn definition(&self, name: impl Named) -> Option<Definition> {
        let mail = unpoisoned(self.__state().mail.lock());
        Some(mail.shelf.library()?.find(name.identify())?.definition)
    }

    /// The loaded definitions that are not abstract, in the order of their names.
    fn definitions(&self) -> Vec<Definition> {
        unpoisoned(self.__state().mail.lock()).shelf.share().definitions()
    }

    /// The definition that `entity` was spawned from. For a child, the name is a path, such as
    /// `tank/turret`, which cannot be spawned.
    fn definition_of(&self, entity: Entity) -> Option<Definition> {
        let state = self.__state();
        let key = state.scene.live_slot(entity).map(|_| state.spawned_as(entity))?;
        Some(unpoisoned(state.mail.lock()).shelf.library()?.known.get(&key)?.definition)
    }
}
