//! Reading a definition's values without spawning it.

use super::api::Definitions;
use super::handle::{Named, identify};
use super::library::LoadedLibrary;
use crate::logic::cx::Cx;
use crate::logic::marked::Marked;
use crate::logic::roles::{Attribute, Component, Logic};
use crate::storage::entities::Entities;
use crate::topics::Extended;

/// Lets the host read definitions. Import it to use it.
pub trait WorldDefinitionValues: Definitions {
    /// The `T` that a definition gives its entity, as it is written: before any guard. It is `None` if
    /// the definition is not loaded or is abstract, or has no `T`.
    fn definition_value<T: Component>(&self, which: impl Named) -> Option<&T> {
        value(&self.__state().state.entities, identify(&which))
    }
}

impl<W: Definitions> WorldDefinitionValues for W {}

/// Lets Behaviors and Systems read definitions, as a spawn table does. Import it to use it.
pub trait CxDefinitionValues<'a>: Extended {
    /// As [`WorldDefinitionValues::definition_value`]. It needs no key, since definitions do not change
    /// while logic runs.
    fn definition_value<T: Attribute>(&self, which: impl Named) -> Option<&'a T>;
}

impl<'a, B: Marked + Logic> CxDefinitionValues<'a> for Cx<'a, B> {
    fn definition_value<T: Attribute>(&self, which: impl Named) -> Option<&'a T> {
        value(self.outlet.entities, identify(&which))
    }
}

fn value<'a, T: 'static>(entities: &'a Entities, which: (u64, &str)) -> Option<&'a T> {
    let plan = entities.extension_data.get::<LoadedLibrary>()?.library().find(which)?;
    plan.parts.iter().find_map(|part| part.value().try_get())
}
