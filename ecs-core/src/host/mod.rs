//! Looking at entities, copying them between worlds, and following a world from outside, all without
//! a list of types to keep. `use ecs_core::host::*` brings the types, and the methods for worlds.

#[cfg(feature = "serde")]
pub(crate) mod any_world;
pub(crate) mod inspection;
mod mirror;
mod profile;

pub use crate::base::data::Data;
#[cfg(feature = "serde")]
pub use crate::save::export::Export;
pub use crate::storage::slots::LivingEntities;
#[cfg(feature = "serde")]
pub use any_world::{AnyWorld, EditError, InspectedDefinition, InspectedType};
pub use inspection::{
    InspectedLink, InspectedPart, InspectedState, InspectedTimer, InspectedValue, Inspection,
};
pub use mirror::{Change, Mirror, MirrorChanges, Mirrored};
pub use profile::{Profile, ProfileEntry};

use crate::base::entity::Entity;
use crate::engine::schema::Schema;
#[cfg(feature = "serde")]
use crate::save::{api::Loaded, api::Saved, error::SaveError, export};
use crate::topics::notice;

/// The entity has come by an `import` or a `duplicate`, with the state that its Behaviors had. They
/// hear this in place of `Attached`, once all that came with it is whole. A System hears it for every
/// such entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imported;

notice!(Imported = |_| Self);

/// The methods of [`host`](self) on every world.
pub trait WorldHost: Schema {
    /// Every living entity in slot order, with those that are switched off.
    fn entities(&self) -> LivingEntities<'_> {
        self.__state().state.entities.slots.living()
    }

    /// All that the world knows of `entity`, if it is alive.
    fn inspect(&self, entity: Entity) -> Option<Inspection> {
        Inspection::of(&self.__state().state, entity)
    }

    /// Gives back the memory that a peak has left behind, such as after a level. No result changes.
    ///
    /// About 5 bytes stay for each slot that has ever been used, so that old handles stay dead.
    fn shrink_to_fit(&mut self) {
        crate::engine::shrink::shrink_to_fit(&mut self.__state_mut().state);
    }

    /// Starts a new profile, or ends profiling. While it is on, each turn reads the clock twice.
    fn set_profiling(&mut self, is_on: bool) {
        profile::set(&mut self.__state_mut().state, is_on);
    }

    /// The times and counts of each step since profiling was started, if it is on.
    fn profile(&self) -> Option<Profile> {
        profile::get(&self.__state().state)
    }

    /// This world, for code that knows its types only by name.
    #[cfg(feature = "serde")]
    fn as_any_world(&self) -> &dyn AnyWorld {
        &self.__state().state
    }

    /// The same, to change it.
    #[cfg(feature = "serde")]
    fn as_any_world_mut(&mut self) -> &mut dyn AnyWorld {
        &mut self.__state_mut().state
    }

    /// A copy of `entities` and their descendants, with their states, the links among them and the
    /// timers that are aimed at them. Handles in their values that name anything else become dead.
    /// Transient types are left out.
    ///
    /// # Errors
    /// If one is not alive, or a value cannot be saved.
    #[cfg(feature = "serde")]
    fn export(&self, entities: &[Entity]) -> Result<Export, SaveError>
    where
        Self: Saved + Loaded,
    {
        export::export(&self.__state().state, Self::GAME_VERSION, entities)
    }

    /// Builds the entities of `export`, after the world's [migration](crate::Migrate), and returns
    /// those that have no parent, in the order in which they were exported.
    ///
    /// # Errors
    /// As for loading a save. Nothing has changed.
    #[cfg(feature = "serde")]
    fn import(&mut self, export: &Export) -> Result<Vec<Entity>, SaveError>
    where
        Self: Saved + Loaded,
    {
        export::import(self, export)
    }

    /// An export and an import in one, except that the copy has the same parent, and keeps the handles
    /// and the outgoing links that lead elsewhere. A link that would be refused, or would replace
    /// another, is left out.
    ///
    /// # Errors
    /// As for [`export`](Self::export). Nothing has changed.
    #[cfg(feature = "serde")]
    fn duplicate(&mut self, entity: Entity) -> Result<Entity, SaveError>
    where
        Self: Saved + Loaded,
    {
        export::duplicate(&mut self.__state_mut().state, entity)
    }
}

impl<W: Schema> WorldHost for W {}
