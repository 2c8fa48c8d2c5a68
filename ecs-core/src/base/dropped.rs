//! The count of requests that were not carried out.

use super::entity::Entity;
use std::borrow::Cow;
use std::fmt;

/// Requests of one sort, from one sender, that were dropped for one reason.
///
/// `{:#}` writes [`last`](Self::last) too. `==` and `Debug` leave it out, since a save does.
#[derive(Clone)]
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
    /// The last of them, unless that was before the world was loaded.
    pub last: Option<LastDropped>,
}

/// Where and when one request was dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LastDropped {
    /// The entity that it was aimed at.
    pub target: Option<Entity>,
    /// The entity whose Behavior or Attribute made it.
    pub from: Option<Entity>,
    /// The prefab or definition that it was to spawn or apply.
    pub prefab: Option<Cow<'static, str>>,
    /// The number of the last tick that had begun.
    pub tick: u64,
}

impl Dropped {
    fn counted(&self) -> (&Option<String>, &str, &DropReason, u64) {
        (&self.sender, &self.request, &self.reason, self.count)
    }
}

impl PartialEq for Dropped {
    fn eq(&self, other: &Self) -> bool {
        self.counted() == other.counted()
    }
}

impl Eq for Dropped {}

impl fmt::Debug for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { sender, request, reason, count, last: _ } = self;
        let mut dropped = f.debug_struct("Dropped");
        dropped.field("sender", sender).field("request", request);
        dropped.field("reason", reason).field("count", count).finish()
    }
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
    /// It would have made an entity its own ancestor, or closed a cycle of an `acyclic` relation.
    Cycle,
    /// Its chain had passed one of the world's [`Limits`](crate::Limits).
    Runaway,
    /// It was to spawn or apply a definition that was not loaded, or to spawn one without an
    /// Attribute that it `requires`. Either way the request is listed as `apply`.
    Undefined,
    /// It was an event for an entity that was switched off.
    SwitchedOff,
    /// It was a firing of a repeating timer that had fired 1,000 times in that tick.
    Overdue,
    /// It would have linked an entity to itself.
    SameEnds,
    /// It would have linked to a target that an `exclusive` relation had linked already.
    Taken,
}

impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} x `{}` from ", self.count, self.request)?;
        match &self.sender {
            Some(sender) => write!(f, "`{sender}`: {}", self.reason)?,
            None => write!(f, "the host: {}", self.reason)?,
        }
        match &self.last {
            Some(last) if f.alternate() => write!(f, " (last {last})"),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for LastDropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.prefab.iter().try_for_each(|prefab| write!(f, "`{prefab}` "))?;
        self.from.iter().try_for_each(|from| write!(f, "from {from} "))?;
        self.target.iter().try_for_each(|target| write!(f, "for {target} "))?;
        write!(f, "in tick {}", self.tick)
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
            Self::SwitchedOff => f.write_str("the entity was switched off"),
            Self::Overdue => f.write_str("its timer had fired 1000 times in that tick"),
            Self::SameEnds => f.write_str("an entity would have been linked to itself"),
            Self::Taken => f.write_str("the relation is exclusive, and the target was taken"),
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
    Off,
    Overdue,
    SameEnds,
    Taken,
}

/// A Behavior, and an Attribute that it requires and would lack.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Unmet {
    pub(crate) behavior: u32,
    pub(crate) attribute: u32,
}
