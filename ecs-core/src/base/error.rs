//! What a world's methods can fail with.

use super::dropped::DropReason;
use super::entity::Entity;
use std::fmt;

/// The result of a world's fallible methods.
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Why a world refused a call. Except for [`Runaway`](Self::Runaway), the call changed nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// The entity was despawned, or its spawn has not been carried out yet.
    #[non_exhaustive]
    Dead {
        /// The handle that was passed.
        entity: Entity,
    },
    /// The entity does not have what was to be removed.
    #[non_exhaustive]
    Absent {
        /// The entity that was asked.
        entity: Entity,
        /// The Attribute or Behavior that it lacks.
        name: String,
    },
    /// A Behavior cannot be attached, because the entity lacks an Attribute that it requires.
    #[non_exhaustive]
    Missing {
        /// The entity that was to get the Behavior.
        entity: Entity,
        /// The Behavior.
        behavior: String,
        /// The Attribute that it requires.
        attribute: String,
    },
    /// An Attribute cannot be removed, because an attached Behavior requires it.
    #[non_exhaustive]
    Required {
        /// The entity that has both.
        entity: Entity,
        /// The Behavior.
        behavior: String,
        /// The Attribute that it requires.
        attribute: String,
    },
    /// The link would make an entity its own ancestor.
    #[non_exhaustive]
    Cycle {
        /// The entity that was to get a parent.
        child: Entity,
        /// The proposed parent: `child` itself or one of its descendants.
        parent: Entity,
    },
    /// A relation does not allow the link.
    #[non_exhaustive]
    LinkRefused {
        /// The relation.
        relation: String,
        /// The entity that was to be linked.
        source: Entity,
        /// The entity that it was to be linked to.
        target: Entity,
        /// `SameEnds`, `Cycle` or `Taken`.
        reason: DropReason,
    },
    /// The time step was negative, infinite or NaN.
    #[non_exhaustive]
    InvalidDt {
        /// The step that was passed.
        dt: f32,
    },
    /// A request set off more than the world's [`Limits`](crate::Limits) allow. Its remaining
    /// descendants were cut; everything else ran.
    Runaway(Box<Runaway>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Dead { entity } => write!(f, "entity {entity} is not alive"),
            Self::LinkRefused { relation, source, target, reason } => {
                write!(f, "`{relation}` cannot link entity {source} to entity {target}: ")?;
                match reason {
                    DropReason::Cycle => f.write_str("that would close a cycle"),
                    _ => reason.fmt(f),
                }
            }
            Self::Absent { entity, name } => write!(f, "entity {entity} has no `{name}`"),
            Self::Missing { entity, behavior, attribute } => write!(
                f,
                "`{behavior}` requires `{attribute}`, which entity {entity} lacks; \
                 insert them together"
            ),
            Self::Required { entity, behavior, attribute } => write!(
                f,
                "`{behavior}` on entity {entity} requires `{attribute}`; remove `{behavior}` first"
            ),
            Self::Cycle { child, parent } => write!(
                f,
                "entity {parent} cannot be the parent of {child}, which would become its own \
                 ancestor"
            ),
            Self::InvalidDt { dt } => {
                write!(f, "`dt` must be a finite number of seconds, zero or more, but is {dt}")
            }
            Self::Runaway(runaway) => runaway.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// A chain of requests that was cut at one of the world's [`Limits`](crate::Limits).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Runaway {
    /// The field of [`Limits`](crate::Limits) that was passed: `depth`, `requests` or `calls`.
    pub limit: &'static str,
    /// That field's value.
    pub value: u64,
    /// The distinct links at the end of the chain, in order. In a loop, these are the loop.
    pub links: Vec<RunawayLink>,
    /// How many chains were cut in this call. The other fields describe the first.
    pub count: u64,
}

/// One link of a [`Runaway`] chain.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunawayLink {
    /// The Attribute, Behavior or System that made the request, or `None` for the host.
    pub sender: Option<String>,
    /// The event's name, or the request in words, such as `insert Burning`.
    pub request: String,
}

impl std::error::Error for Runaway {}

impl fmt::Display for Runaway {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a chain of requests was cut at the `{}` limit of {}:", self.limit, self.value)?;
        for (at, link) in self.links.iter().enumerate() {
            f.write_str(if at == 0 { " " } else { " -> " })?;
            match &link.sender {
                Some(sender) => write!(f, "`{}` from `{sender}`", link.request)?,
                None => write!(f, "`{}` from the host", link.request)?,
            }
        }
        if self.count > 1 {
            write!(f, " (and {} more chains)", self.count - 1)?;
        }
        f.write_str("; end the loop, or raise the limit with `set_limits`")
    }
}
