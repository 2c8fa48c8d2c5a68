//! What a request says. Its values travel apart, in a list for each type.

use super::terms::{Part, Terms};
use super::timers::Timer;
use crate::base::entity::Entity;
use smallvec::SmallVec;

/// The indices of the parts of a spawn or an apply.
pub(crate) type Parts = SmallVec<[u32; 16]>;

/// The parts of a prefab that logic declares. A request names it, and so need not list them.
pub(crate) struct Recipe {
    /// In the order in which they are staged.
    pub(crate) parts: Box<[u32]>,
    /// The same in ascending order, if each Behavior has among them all that it requires.
    pub(crate) self_sufficient: Option<Box<[u32]>>,
}

/// A request, decoded.
#[derive(Clone)]
pub(crate) struct Request {
    pub(crate) task: Task,
    pub(crate) target: Option<Entity>,
    pub(crate) origin: Origin,
}

/// What a request asks for. Types are given by their indices.
#[derive(Clone)]
pub(crate) enum Task {
    /// It comes with the event.
    Event(u32),
    /// It comes with the Attribute's old value, then the new.
    Changed(u32),
    /// It comes with the Attribute.
    Insert(u32),
    Remove(u32),
    /// It comes with a value of each part. The target is the handle that was promised.
    Spawn(Parts, Terms),
    /// It comes with a value of each part.
    Apply(Parts, Terms),
    Despawn,
    SetParent(Option<Entity>),
    /// It comes with the event.
    StartTimer {
        event: u32,
        timer: Timer,
        due: f64,
    },
    CancelTimer(Timer),
    /// Makes the timer that has just been started repeat. Extensions carry out this and the next four.
    Repeat {
        timer: Timer,
        start: f64,
        period: f32,
    },
    /// Ends `timer` with the Behavior `owner` of the sender's entity, unless that has left since there
    /// had been `departures`.
    Bind {
        timer: Timer,
        owner: Part,
        departures: u64,
    },
    /// Switches on, or off.
    Switch(bool),
    /// It comes with the value. The target is the link's source.
    Link {
        relation: u32,
        to: Entity,
    },
    /// Cuts the target's link to one entity, or all its links.
    Unlink {
        relation: u32,
        from: Option<Entity>,
    },
    /// To build something that could not be found. It is counted as dropped when its turn comes.
    Undefined,
}

impl Task {
    pub(crate) fn op(&self) -> Op {
        match *self {
            Self::Event(event) => Op::new(Action::Event, event),
            Self::Changed(attribute) => Op::new(Action::Changed, attribute),
            Self::Insert(attribute) => Op::new(Action::Insert, attribute),
            Self::Remove(part) => Op::new(Action::Remove, part),
            Self::Spawn(..) => Op::new(Action::Spawn, 0),
            Self::Apply(..) => Op::new(Action::Apply, 0),
            Self::Despawn => Op::new(Action::Despawn, 0),
            Self::SetParent(_) => Op::new(Action::SetParent, 0),
            Self::StartTimer { event, .. } => Op::new(Action::StartTimer, event),
            Self::CancelTimer(_) => Op::new(Action::CancelTimer, 0),
            Self::Undefined => Op::new(Action::Undefined, 0),
            Self::Repeat { .. } => Op::new(Action::Repeat, 0),
            Self::Bind { .. } => Op::new(Action::Bind, 0),
            Self::Switch(true) => Op::new(Action::SwitchOn, 0),
            Self::Switch(false) => Op::new(Action::SwitchOff, 0),
            Self::Link { relation, .. } => Op::new(Action::Link, relation),
            Self::Unlink { relation, .. } => Op::new(Action::Unlink, relation),
        }
    }

    /// The type of each value that comes with it.
    pub(crate) fn value_types(&self) -> Parts {
        match *self {
            Self::Event(index)
            | Self::Insert(index)
            | Self::StartTimer { event: index, .. }
            | Self::Link { relation: index, .. } => Parts::from_slice(&[index]),
            Self::Changed(index) => Parts::from_slice(&[index, index]),
            Self::Spawn(ref parts, _) | Self::Apply(ref parts, _) => parts.clone(),
            Self::Remove(_)
            | Self::Despawn
            | Self::SetParent(_)
            | Self::CancelTimer(_)
            | Self::Repeat { .. }
            | Self::Bind { .. }
            | Self::Switch(_)
            | Self::Unlink { .. }
            | Self::Undefined => Parts::new(),
        }
    }
}

/// A [`Task`] without its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Event,
    Changed,
    Insert,
    Remove,
    Spawn,
    Apply,
    Despawn,
    SetParent,
    StartTimer,
    CancelTimer,
    Undefined,
    Repeat,
    Bind,
    SwitchOn,
    SwitchOff,
    Link,
    Unlink,
}

/// An action and the one type that it is about, or 0. It is packed so that one comparison finds a
/// run of like requests. In the queue, a spawn, an apply and a despawn have flags or a recipe there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Op(u32);

impl Op {
    const SUBJECT_BITS: u32 = 27;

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
            9 => Action::CancelTimer,
            11 => Action::Repeat,
            12 => Action::Bind,
            13 => Action::SwitchOn,
            14 => Action::SwitchOff,
            15 => Action::Link,
            16 => Action::Unlink,
            _ => Action::Undefined,
        }
    }

    #[inline]
    pub(crate) fn subject(self) -> u32 {
        self.0 & ((1 << Self::SUBJECT_BITS) - 1)
    }

    /// The same without any flags or recipe.
    pub(crate) fn plain(self) -> Self {
        match self.action() {
            action @ (Action::Spawn | Action::Apply | Action::Despawn) => Self::new(action, 0),
            _ => self,
        }
    }

    /// Whether it delivers an event, which may be a `Changed`.
    #[inline]
    pub(crate) fn is_event(self) -> bool {
        self < Self::new(Action::Insert, 0)
    }

    /// How many values its event is made of.
    #[inline]
    pub(super) fn event_values(self) -> usize {
        if self < Self::new(Action::Changed, 0) { 1 } else { 2 }
    }
}

/// Who made a request.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Origin {
    /// The index of a type, or [`Origin::HOST`]'s.
    pub(crate) sender: u32,
    pub(crate) entity: Option<Entity>,
}

impl Origin {
    pub(crate) const HOST: Self = Self { sender: u32::MAX, entity: None };
}

/// As much of a request as delivery, traces and counts need. It is cheap to copy.
#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub(crate) op: Op,
    pub(crate) target: Option<Entity>,
    pub(crate) origin: Origin,
}

impl Request {
    pub(crate) fn header(&self) -> Header {
        Header { op: self.task.op(), target: self.target, origin: self.origin }
    }

    /// The handle that was promised for it, if it is a spawn.
    pub(crate) fn promise(&self) -> Option<Entity> {
        self.target.filter(|_| matches!(self.task, Task::Spawn(..)))
    }
}
