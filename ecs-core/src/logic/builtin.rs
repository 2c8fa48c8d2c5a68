//! The events that the world itself sends.

use std::fmt;

/// Heard by a Behavior once it is on its entity, and the entity is fully built.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Attached;

/// Heard by a Behavior just before it leaves its entity, while the entity is still whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detached {
    /// Why the Behavior is leaving.
    pub reason: DetachReason,
}

/// Why a Behavior is [`Detached`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DetachReason {
    /// It detached itself, or the host removed it.
    Removed,
    /// A new value of the same Behavior takes its place.
    Replaced,
    /// Its entity, or an ancestor of its entity, is being despawned.
    Despawned,
}

/// A local event that follows each write that gave a `watched` Attribute a different value.
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
// Handlers borrow it where it waits: two values in the queue of `T`, which has the later one first.
#[repr(C)]
pub struct Changed<T> {
    /// The value after that write. Later writes may have changed the Attribute since.
    pub after: T,
    /// The value before it.
    pub before: T,
}

impl<T: fmt::Debug> fmt::Debug for Changed<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Changed").field("before", &self.before).field("after", &self.after).finish()
    }
}
