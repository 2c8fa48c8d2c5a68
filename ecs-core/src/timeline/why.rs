//! The answer to a question about the past, as data and as text.

use crate::base::entity::Entity;
use crate::host::inspection::InspectedValue;
use std::fmt;
use std::ops::Range;

/// A change, who made it, and what led to it. `Display` writes it as a short report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Why {
    /// What sort of change it was.
    pub happened: Happened,
    /// The entity, unless it is about a resource or System.
    pub entity: Option<Entity>,
    /// The definition that this was spawned from.
    pub definition: Option<String>,
    /// The name of the value, if it is about one.
    pub name: Option<String>,
    /// The step that made the change, or after which an edit did. A seek to it shows the change.
    pub step: u64,
    /// The value before, unless there was none.
    pub before: Option<InspectedValue>,
    /// The value after, unless it was removed.
    pub after: Option<InspectedValue>,
    /// Who made it, or requested it.
    pub by: Originator,
    /// The request that made it or the event that was being handled, then what led to that, and so on.
    /// It is empty for a write in an `update`, or by the host.
    pub chain: Vec<Cause>,
    /// Whether the chain ends at its origin: an `update`, or the host. If not, it ends at a timer that
    /// is older than the recording, or is too many timers back.
    pub is_whole: bool,
    /// Steps that were not replayed, since the timeline ran out of
    /// [patience](super::Timeline::set_patience). The value is the same on both sides of them, so any
    /// later change that they hide has been undone.
    pub skimmed: Option<Range<u64>>,
}

/// What a [`Why`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Happened {
    /// A value came, changed or went.
    Changed,
    /// An entity came to be.
    Spawned,
    /// An entity died.
    Despawned,
}

/// One link of a chain.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cause {
    /// The step in which it was carried out.
    pub step: u64,
    /// The event's name, or the request in words, such as `spawn goblin` or `start a timer for Burn`.
    pub what: String,
    /// The value that came with it. That of an event is the one that the next link heard.
    pub value: Option<InspectedValue>,
    /// The entity that it was aimed at.
    pub target: Option<Entity>,
    /// Who made it.
    pub by: Originator,
    /// The interceptors that changed the event on its way.
    pub amended_by: Vec<String>,
}

/// Who did something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Originator {
    /// What it is.
    pub kind: OriginatorKind,
    /// The name of its type or its script, or else who it is in words.
    pub name: String,
    /// The entity that it is on. That is not known of a write to a resource in a pass over many.
    pub entity: Option<Entity>,
    /// The definition that this was spawned from, if it was still alive.
    pub definition: Option<String>,
}

/// What an [`Originator`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OriginatorKind {
    /// A Behavior.
    Behavior,
    /// A System.
    System,
    /// An Attribute, in its guard or its own handler.
    Attribute,
    /// A script.
    Script,
    /// The host, in a step's own code or in an edit.
    Host,
    /// Nobody that is known: it was in a step that panicked, which is not played again.
    Panic,
    /// Nobody that is known: it was so when the recording began.
    Start,
}

impl Originator {
    pub(super) fn new(
        kind: OriginatorKind,
        name: &str,
        on: Option<(Entity, Option<&str>)>,
    ) -> Self {
        let (entity, definition) = (on.map(|on| on.0), on.and_then(|on| on.1).map(String::from));
        Self { kind, name: name.to_owned(), entity, definition }
    }

    pub(super) fn host() -> Self {
        Self::new(OriginatorKind::Host, "the host", None)
    }

    pub(super) fn panic() -> Self {
        Self::new(OriginatorKind::Panic, "a step that panicked", None)
    }

    pub(super) fn start() -> Self {
        Self::new(OriginatorKind::Start, "the start of the recording", None)
    }
}

impl fmt::Display for Originator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let script = if self.kind == OriginatorKind::Script { "the script " } else { "" };
        write!(f, "{script}{}", self.name)?;
        self.entity.iter().try_for_each(|entity| write!(f, " on {entity}"))?;
        self.definition.iter().try_for_each(|name| write!(f, " ({name})"))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value.as_ref().map(|value| (value.name == self.what, value.to_string())) {
            Some((true, value)) => f.write_str(&value)?,
            Some((false, value)) if !self.what.ends_with(&value) => {
                write!(f, "{} [{value}]", self.what)?
            }
            _ => f.write_str(&self.what)?,
        }
        self.target.iter().try_for_each(|target| write!(f, " to {target}"))?;
        write!(f, ", from {}", self.by)?;
        self.amended_by.iter().try_for_each(|name| write!(f, ", amended by {name}"))
    }
}

impl fmt::Display for Why {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, self.entity) {
            (Some(name), Some(entity)) => write!(f, "{name} of {entity}")?,
            (Some(name), None) => f.write_str(name)?,
            (None, entity) => write!(f, "entity {}", entity.unwrap_or(Entity::DEAD))?,
        }
        self.definition.iter().try_for_each(|name| write!(f, " ({name})"))?;
        let verb = match (self.happened, &self.before, &self.after) {
            (Happened::Spawned, ..) => "spawned",
            (Happened::Despawned, ..) => "despawned",
            (Happened::Changed, None, _) => "set",
            (Happened::Changed, _, None) => "removed",
            (Happened::Changed, ..) => "changed",
        };
        match self.by.kind {
            OriginatorKind::Start => write!(f, " was {verb} before the recording began")?,
            _ => write!(f, " was {verb} in step {} by {}", self.step, self.by)?,
        }
        self.before.iter().try_for_each(|value| write!(f, "\n  before: {value}"))?;
        self.after.iter().try_for_each(|value| write!(f, "\n  after:  {value}"))?;
        self.chain.iter().try_for_each(|cause| write!(f, "\n  step {}: {cause}", cause.step))?;
        if !self.is_whole {
            f.write_str("\n  that came from a timer, which was not followed further")?;
        }
        self.skimmed.iter().try_for_each(|Range { start, end }| {
            write!(
                f,
                "\n  a change that was undone within steps {start} to {} would be missed",
                end - 1
            )
        })
    }
}
