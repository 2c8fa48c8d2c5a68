//! What loading and spawning can fail with.

use super::Problem;
use crate::base::entity::Entity;
use crate::base::error::Error;
use std::fmt;

/// Everything that is wrong with a load, which changed nothing.
///
/// Both `Display` and `Debug` write each problem with its place and its line, so that `main` can
/// return it.
#[derive(Clone, PartialEq, Eq)]
pub struct LoadError {
    pub(crate) problems: Vec<Problem>,
    /// Whether the search stopped at the limit.
    pub(crate) is_cut: bool,
}

impl LoadError {
    /// The problems, in the order of files and lines. There is at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.problems.iter().try_for_each(|problem| writeln!(f, "{problem}"))?;
        match (self.problems.len(), self.is_cut) {
            (count, true) => write!(f, "stopped after {count} problems; nothing was loaded"),
            (1, _) => write!(f, "1 problem; nothing was loaded"),
            (count, _) => write!(f, "{count} problems; nothing was loaded"),
        }
    }
}

impl fmt::Debug for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for LoadError {}

/// Why a definition was not spawned or applied. The call changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SpawnError {
    /// No loaded definition has the name.
    #[non_exhaustive]
    Unknown {
        /// The name that was passed.
        name: String,
        /// A loaded name that is much like it.
        suggestion: Option<String>,
    },
    /// The definition is only there to be extended.
    #[non_exhaustive]
    Abstract {
        /// Its name.
        name: String,
    },
    /// The entity would lack an Attribute that the definition, or a Behavior among the overrides,
    /// requires.
    #[non_exhaustive]
    Missing {
        /// The name of the definition or the Behavior.
        name: String,
        /// The Attribute.
        attribute: String,
    },
    /// The entity that the definition was to be applied to is not alive.
    #[non_exhaustive]
    Dead {
        /// The handle that was passed.
        entity: Entity,
    },
}

impl fmt::Display for SpawnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown { name, suggestion } => {
                write!(f, "no definition is named `{name}`")?;
                suggestion.iter().try_for_each(|near| write!(f, "; did you mean `{near}`?"))
            }
            Self::Abstract { name } => {
                write!(f, "`{name}` is abstract; use a definition that extends it")
            }
            Self::Missing { name, attribute } => write!(
                f,
                "`{name}` requires `{attribute}`, which the entity would lack; pass one as an override"
            ),
            &Self::Dead { entity } => Error::Dead { entity }.fmt(f),
        }
    }
}

impl std::error::Error for SpawnError {}
