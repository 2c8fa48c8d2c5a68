//! All that the library itself keeps about a world, as plain data that goes by names.
//!
//! The names of these fields and variants are part of the format.

use crate::base::dropped::{Refusal, Unmet};
use crate::base::entity::Entity;
use crate::base::order;
use crate::engine::limits;
use crate::engine::registry::{Entry, Registry};
use crate::engine::state::State;
use crate::logic::outbox::Outbox;
use crate::mail::request::{Action, Request, Task};
use crate::mail::timers::{Running, Timer};
use crate::storage::clock;
use crate::storage::entities::Entities;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::collections::BTreeMap;

/// The stable name of a type, or the name of a schedule.
pub(super) type Name = Cow<'static, str>;

#[derive(Serialize, Deserialize)]
#[serde(rename = "State", deny_unknown_fields)]
pub(super) struct Ledger<'a> {
    pub(super) clock: Clock,
    pub(super) limits: Limits,
    /// Every slot, from 0 up.
    pub(super) slots: Vec<Stretch<'a>>,
    /// Each parent, with its children in order.
    pub(super) children: Vec<(Entity, Vec<Entity>)>,
    pub(super) requests: Vec<Waiting>,
    /// In the order in which they will fire, each as the request that started it.
    pub(super) timers: Vec<Waiting>,
    /// How many random streams a type has opened in handlers, on an entity, in this tick.
    pub(super) rolls: Vec<(Name, Option<Entity>, u64)>,
    /// How often each schedule has run in this tick.
    pub(super) runs: BTreeMap<Name, u64>,
    pub(super) dropped: Vec<Dropped>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Clock {
    pub(super) seed: u64,
    pub(super) ticks: u64,
    pub(super) time: f64,
    pub(super) passes: u64,
    pub(super) timers_set: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Limits {
    pub(super) depth: u64,
    pub(super) requests: u64,
    pub(super) calls: u64,
}

/// Consecutive slots, of any number, that are set aside for one kind of entity.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stretch<'a> {
    pub(super) kind: u64,
    pub(super) generations: Cow<'a, [u32]>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Request", deny_unknown_fields)]
pub(super) struct Waiting {
    pub(super) action: Verb,
    /// The subject, or the parts of a spawn or an apply.
    pub(super) types: Vec<Name>,
    pub(super) target: Option<Entity>,
    pub(super) sender: Option<Name>,
    pub(super) from: Option<Entity>,
    /// Also the other end of a link.
    pub(super) parent: Option<Entity>,
    pub(super) timer: Option<Timer>,
    pub(super) due: Option<f64>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(deny_unknown_fields)]
pub(super) struct Dropped {
    pub(super) sender: Option<Name>,
    pub(super) action: Verb,
    pub(super) subject: Option<Name>,
    pub(super) reason: Reason,
    pub(super) count: u64,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Reason {
    Dead,
    /// The Behavior and the Attribute.
    Requires(Name, Name),
    Cycle,
    Cut,
    Undefined,
    Off,
    Overdue,
    SameEnds,
    Taken,
}

macro_rules! verbs {
    ($($verb:ident)*) => {
        /// An [`Action`], under a name that does not follow the code.
        #[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Verb { $($verb),* }

        impl Verb {
            fn of(action: Action) -> Self {
                match action { $(Action::$verb => Self::$verb,)* Action::Undefined => Self::Apply }
            }

            pub(super) fn action(self) -> Action {
                match self { $(Self::$verb => Action::$verb),* }
            }
        }
    };
}
verbs! {
    Event Changed Insert Remove Spawn Apply Despawn SetParent StartTimer CancelTimer
    Repeat Bind SwitchOn SwitchOff Link Unlink
}

impl Verb {
    /// Whether it is about one type.
    pub(super) fn has_subject(self) -> bool {
        use Verb::*;
        matches!(self, Event | Changed | Insert | Remove | StartTimer | Link | Unlink)
    }
}

/// Whether a save holds `request`, which it does unless that is about a transient type.
pub(super) fn is_saved(registry: &Registry, request: &Request) -> bool {
    let op = request.task.op();
    !(Verb::of(op.action()).has_subject() && registry.is_transient(op.subject()))
}

/// Gives the names of a world's types.
#[derive(Clone, Copy)]
pub(super) struct Names(pub(super) &'static Registry, pub(super) fn(&Entry) -> &'static str);

impl Names {
    pub(super) fn of(self, index: u32) -> Name {
        Cow::Borrowed(self.1(self.0.entry(index)))
    }

    fn of_sender(self, index: u32) -> Option<Name> {
        self.0.entries.get(index as usize).map(|entry| Cow::Borrowed(self.1(entry)))
    }
}

impl<'a> Ledger<'a> {
    /// The ledger of `state`, without the counts of dropped requests, and with types under their `name`.
    pub(super) fn of(
        state: &'a State,
        outbox: &Outbox,
        running: &[(Timer, f64, Running)],
        name: fn(&Entry) -> &'static str,
    ) -> Self {
        let names = Names(state.registry, name);
        let (registry, Entities { slots, hierarchy, clock, .. }) =
            (state.registry, &state.entities);
        let clock::Clock { seed, ticks, time, dt: _, passes } = *clock;
        let limits::Limits { depth, requests, calls } = state.chain.limits;
        let stretch = |(page, kind)| Stretch { kind, generations: Cow::Borrowed(slots.page(page)) };
        let children = hierarchy.links.presence().slots().filter_map(|slot| {
            let parent = slots.entity(slot);
            let children: Vec<_> = hierarchy.children(Some(parent)).collect();
            (!children.is_empty()).then_some((parent, children))
        });
        let timer = |&(timer, due, Running { header, .. }): &(Timer, f64, Running)| {
            let task = Task::StartTimer { event: header.op.subject(), timer, due };
            Waiting::of(names, Request { task, target: header.target, origin: header.origin })
        };
        let rolls = outbox.rolls.borrow();
        let rolls = rolls.counts().iter().filter(|it| !registry.is_transient(it.sender));
        let mut rolls: Vec<_> =
            rolls.map(|it| (names.of(it.sender), it.entity, it.streams)).collect();
        rolls.sort_unstable();
        let runs =
            registry.schedules.iter().zip(&state.scheduler.repeats).filter(|run| *run.1 != 0);
        Self {
            clock: Clock { seed, ticks, time, passes, timers_set: outbox.timers_set.get() },
            limits: Limits { depth, requests, calls },
            slots: (0..).zip(outbox.allocator.borrow().page_kinds()).map(stretch).collect(),
            children: children.collect(),
            requests: outbox
                .queue
                .borrow()
                .iter()
                .filter_map(|it| Waiting::of(names, it))
                .collect(),
            timers: running.iter().filter_map(timer).collect(),
            rolls,
            runs: order::tree_of(runs.map(|(it, &runs)| (Cow::Borrowed(it.name), runs))),
            dropped: Vec::new(),
        }
    }

    pub(super) fn add_dropped(&mut self, state: &State) {
        let names = Names(state.registry, |entry| entry.saved_name);
        self.dropped.extend(state.dropped.iter().map(|(&(from, op, refusal), &(count, _))| {
            let action = Verb::of(op.action());
            let reason = match refusal {
                Refusal::Dead => Reason::Dead,
                Refusal::Requires(Unmet { behavior, attribute }) => {
                    Reason::Requires(names.of(behavior), names.of(attribute))
                }
                Refusal::Cycle => Reason::Cycle,
                Refusal::Cut => Reason::Cut,
                Refusal::Undefined => Reason::Undefined,
                Refusal::Off => Reason::Off,
                Refusal::Overdue => Reason::Overdue,
                Refusal::SameEnds => Reason::SameEnds,
                Refusal::Taken => Reason::Taken,
            };
            let subject = action.has_subject().then(|| names.of(op.subject()));
            Dropped { sender: names.of_sender(from), action, subject, reason, count }
        }));
        order::sort(&mut self.dropped);
    }
}

impl Waiting {
    /// `request`, unless it is about a transient type.
    fn of(names: Names, request: Request) -> Option<Self> {
        let Request { task, target, origin } = Some(request).filter(|it| is_saved(names.0, it))?;
        let (registry, op, from) = (names.0, task.op(), origin.entity);
        let (action, sender) = (Verb::of(op.action()), names.of_sender(origin.sender));
        let (types, parent, timer, due) = Default::default();
        let mut waiting = Self { action, types, target, sender, from, parent, timer, due };
        if action.has_subject() {
            waiting.types.push(names.of(op.subject()));
        }
        match task {
            Task::Spawn(parts, terms) | Task::Apply(parts, terms) => {
                waiting.parent = terms.parent;
                let kept = parts.into_iter().filter(|&part| !registry.is_transient(part));
                waiting.types.extend(kept.map(|part| names.of(part)));
                order::sort(&mut waiting.types);
            }
            Task::SetParent(other) | Task::Unlink { from: other, .. } => waiting.parent = other,
            Task::Link { to, .. } => waiting.parent = Some(to),
            Task::StartTimer { timer, due, .. } => {
                (waiting.timer, waiting.due) = (Some(timer), Some(due))
            }
            Task::CancelTimer(timer) | Task::Repeat { timer, .. } | Task::Bind { timer, .. } => {
                waiting.timer = Some(timer)
            }
            // The format writes it as nothing, applied to no entity.
            Task::Undefined => waiting.target = Some(Entity::DEAD),
            Task::Event(_)
            | Task::Changed(_)
            | Task::Insert(_)
            | Task::Remove(_)
            | Task::Switch(_)
            | Task::Despawn => {}
        }
        Some(waiting)
    }
}
