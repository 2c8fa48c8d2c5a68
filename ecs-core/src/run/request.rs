//! The header of a request. Its values travel apart, in the typed lanes of the mail.

use crate::Entity;

/// What a request asks for, what its subject is, and what waits for it in the mail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    /// Subject: the event type, whose lane holds the event.
    Event,
    /// Subject: the Attribute, whose lane holds the old value, then the new.
    Changed,
    /// Subject: the Attribute, whose lane holds the value.
    Insert,
    /// Subject: the Attribute or Behavior.
    Remove,
    /// Subject: the number of parts. For each, a word gives the type and its lane holds the value.
    Spawn,
    /// As `Spawn`.
    Apply,
    Despawn,
    /// A word holds the parent's bits, or 0.
    SetParent,
    /// Subject: the event type, whose lane holds the event. Three words: the timer and its time.
    StartTimer,
    /// Two words: the timer.
    CancelTimer,
}

/// An action and its subject, packed so that one comparison finds a run of like requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Op(u32);

impl Op {
    const SUBJECT_BITS: u32 = 28;

    #[inline]
    pub(crate) const fn new(action: Action, subject: u32) -> Self {
        Self((action as u32) << Self::SUBJECT_BITS | subject)
    }

    #[inline]
    pub(crate) fn action(self) -> Action {
        match self.0 >> Self::SUBJECT_BITS {
            0 => Action::Event,
            1 => Action::Changed,
            2 => Action::Insert,
            3 => Action::Remove,
            4 => Action::Spawn,
            5 => Action::Apply,
            6 => Action::Despawn,
            7 => Action::SetParent,
            8 => Action::StartTimer,
            _ => Action::CancelTimer,
        }
    }

    /// How many words wait for it, and how many values in its subject's lane.
    pub(crate) fn operands(self) -> (usize, usize) {
        match self.action() {
            Action::Spawn | Action::Apply => (self.subject() as usize, 0),
            Action::Event | Action::Insert => (0, 1),
            Action::Changed => (0, 2),
            Action::Remove | Action::Despawn => (0, 0),
            Action::SetParent => (1, 0),
            Action::CancelTimer => (2, 0),
            Action::StartTimer => (3, 1),
        }
    }

    #[inline]
    pub(crate) fn subject(self) -> u32 {
        self.0 & ((1 << Self::SUBJECT_BITS) - 1)
    }
}

/// Who made a request.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// The index of a type, or [`Origin::HOST`]'s.
    pub(crate) sender: u32,
    pub(crate) entity: Option<Entity>,
}

impl Origin {
    pub(crate) const HOST: Self = Self { sender: u32::MAX, entity: None };
}

#[derive(Clone, Copy)]
pub(crate) struct Request {
    pub(crate) op: Op,
    pub(crate) target: Option<Entity>,
    pub(crate) origin: Origin,
}
