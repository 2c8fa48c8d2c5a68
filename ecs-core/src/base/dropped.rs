//! The count of requests that were not carried out.

use std::fmt;

/// Requests of one sort, from one sender, that were dropped for one reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dropped {
    /// The Attribute, Behavior or System that made them, or `None` for the host.
    pub sender: Option<String>,
    /// The event's name, or the request in words, such as `insert Burning`.
    pub request: String,
    /// Why they were dropped.
    pub reason: DropReason,
    /// How many there were.
    pub count: u64,
}

/// Why a request was dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DropReason {
    /// It was aimed at an entity that was not alive.
    Dead,
    /// It would have left a Behavior without an Attribute that it requires.
    #[non_exhaustive]
    Requires {
        /// The Behavior.
        behavior: String,
        /// The Attribute.
        attribute: String,
    },
    /// It would have made an entity its own ancestor.
    Cycle,
    /// Its chain had passed one of the world's [`Limits`](crate::Limits).
    Runaway,
    /// It was to spawn or apply a definition that was not loaded, or to spawn one without an
    /// Attribute that it `requires`. Either way the request is listed as `apply`.
    Undefined,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x `{}` from ", self.count, self.request)?;
        match &self.sender {
            Some(sender) => write!(f, "`{sender}`: {}", self.reason),
            None => write!(f, "the host: {}", self.reason),
        }
    }
}

impl fmt::Display for DropReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dead => f.write_str("the entity was not alive"),
            Self::Requires { behavior, attribute } => {
                write!(f, "`{behavior}` requires `{attribute}`")
            }
            Self::Cycle => f.write_str("an entity would have been its own ancestor"),
            Self::Runaway => f.write_str("its chain of requests had passed a limit"),
            Self::Undefined => {
                f.write_str("its definition was not loaded, or lacked what it `requires`")
            }
        }
    }
}

/// A [`DropReason`] with types as indices, which costs no allocation.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Refusal {
    Dead,
    Requires(Unmet),
    Cycle,
    Cut,
    Undefined,
}

/// A Behavior, and an Attribute that it requires and would lack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unmet {
    pub(crate) behavior: u32,
    pub(crate) attribute: u32,
}
