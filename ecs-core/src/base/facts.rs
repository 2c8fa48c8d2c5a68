//! What constants can know about a type.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

/// A type that the checks have facts about: a marked one, a built-in event, a group or a world.
pub trait Known {
    const FACTS: Facts;
}

/// What a type is, as far as the checks can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Attribute,
    Resource,
    Relation,
    Behavior,
    System,
    LocalEvent,
    GameEvent,
    /// `Attached` or `Detached`.
    Lifecycle,
    /// Any other built-in event that is not queued, and what it should have been about if it is not.
    Notice(Option<About>),
    /// `Changed<T>`, and whether `T` is watched.
    Changed(bool),
    Prefab,
    Group,
    World,
    /// A way to share or change state behind a shared reference, and whether it is thread-safe.
    Door(bool),
    Unmarked,
}

/// What the argument of a built-in event has to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum About {
    Attribute,
    Relation,
}

impl Sort {
    /// Whether the world has one value of the type, kept in slot 0 of its column.
    #[inline(always)]
    pub(crate) const fn is_single(self) -> bool {
        matches!(self, Self::Resource | Self::System)
    }

    /// Whether it is an event that a world lists.
    #[inline(always)]
    pub(crate) const fn is_event(self) -> bool {
        matches!(self, Self::LocalEvent | Self::GameEvent)
    }

    /// Whether an entity can have one.
    pub(crate) const fn is_component(self) -> bool {
        matches!(self, Self::Attribute | Self::Behavior)
    }
}

/// The facts about a type that const code can read.
#[derive(Clone, Copy)]
pub struct Facts {
    /// The name in the source, without generic arguments.
    pub name: &'static str,
    /// The name that saves, files and random streams know it by.
    pub stable_name: &'static str,
    /// A hash of where it is defined. Instances of one generic type share it.
    pub id: u64,
    pub sort: Sort,
    pub generic: bool,
    pub boxed: bool,
}

impl Facts {
    /// The facts of a type that no macro has marked.
    pub const fn foreign(name: &'static str, sort: Sort) -> Self {
        Self { name, stable_name: name, id: 0, sort, generic: true, boxed: false }
    }

    /// Whether a world that lists the type can start without being given one.
    pub const fn starts(self, has_default: bool) -> bool {
        has_default || !self.sort.is_single()
    }
}

/// The facts of a field of a prefab, or of a world's type, and of all that it needs and holds.
#[derive(Clone, Copy)]
pub struct PartFacts {
    pub(crate) facts: Facts,
    pub(crate) needs: &'static [Facts],
    pub(crate) parts: &'static [PartFacts],
}
