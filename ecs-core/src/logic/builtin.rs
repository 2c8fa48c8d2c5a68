//! The events that the world itself sends.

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changed<T> {
    /// The value before that write.
    pub before: T,
    /// The value after it. Later writes may have changed the Attribute since.
    pub after: T,
}
