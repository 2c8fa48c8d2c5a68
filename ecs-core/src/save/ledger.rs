//! All that the library itself keeps about a world, as plain data that goes by names.
//!
//! The names of these fields and variants are part of the format.

use crate::persist::{Persist, is_transient};
use crate::run::dropped::{Refusal, Unmet};
use crate::run::mail::Desk;
use crate::run::request::{Action, Op, Request};
use crate::run::timers::{self, Running};
use crate::world::state::{Scene, State};
use crate::{Entity, Timer};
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
}

macro_rules! verbs {
    ($($verb:ident)*) => {
        /// An [`Action`], under a name that does not follow the code.
        #[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Verb { $($verb),* }

        impl Verb {
            fn of(action: Action) -> Self {
                match action { $(Action::$verb => Self::$verb),* }
            }

            pub(super) fn action(self) -> Action {
                match self { $(Self::$verb => Action::$verb),* }
            }
        }
    };
}
verbs!(Event Changed Insert Remove Spawn Apply Despawn SetParent StartTimer CancelTimer);

impl Verb {
    /// Whether it is about one type.
    pub(super) fn has_subject(self) -> bool {
        matches!(self, Self::Event | Self::Changed | Self::Insert | Self::Remove | Self::StartTimer)
    }
}

fn name<W: Persist>(index: u32) -> Name {
    Cow::Borrowed(W::__registry().entry(index).name)
}

fn sender<W: Persist>(index: u32) -> Option<Name> {
    W::__registry().entries.get(index as usize).map(|entry| Cow::Borrowed(entry.name))
}

/// The timers that are kept, in the order in which they will fire.
pub(super) fn running<W: Persist>(state: &State<W>) -> Vec<(Timer, Running)> {
    let all = state.timers.running.iter().map(|(&timer, &running)| (timer, running));
    let mut kept: Vec<_> =
        all.filter(|(_, running)| !is_transient::<W>(running.request.op.subject())).collect();
    kept.sort_unstable_by_key(|(_, running)| (running.due, running.order));
    kept
}

impl<'a> Ledger<'a> {
    /// The ledger of `state`, without the counts of dropped requests.
    pub(super) fn of<W: Persist>(
        state: &'a State<W>,
        desk: &Desk,
        running: &[(Timer, Running)],
    ) -> Self {
        let Scene { slots, hierarchy, clock, .. } = &state.scene;
        let timers::Clock { seed, ticks, time, dt: _, passes } = *clock;
        let crate::Limits { depth, requests, calls } = state.limits;
        let stretch = |(page, kind)| Stretch { kind, generations: Cow::Borrowed(slots.page(page)) };
        let children = hierarchy.links.presence().slots().filter_map(|slot| {
            let parent = slots.entity(slot);
            let children: Vec<_> = hierarchy.children(Some(parent)).collect();
            (!children.is_empty()).then_some((parent, children))
        });
        let timer = |&(timer, Running { due, request, .. }): &(Timer, Running)| {
            let op = Op::new(Action::StartTimer, request.op.subject());
            Waiting::of::<W>(Request { op, ..request }, &[timer.0[0], timer.0[1], due])
        };
        let rolls = desk.rolls.borrow();
        let rolls = rolls.iter().filter(|&(&(index, _), _)| !is_transient::<W>(index));
        let mut rolls: Vec<_> =
            rolls.map(|(&(index, entity), &count)| (name::<W>(index), entity, count)).collect();
        rolls.sort_unstable();
        let runs = state.registry.schedules.iter().zip(&state.repeats).filter(|run| *run.1 != 0);
        Self {
            clock: Clock { seed, ticks, time, passes, timers_set: desk.timers_set.get() },
            limits: Limits { depth, requests, calls },
            slots: (0..).zip(desk.allocator.borrow().page_kinds()).map(stretch).collect(),
            children: children.collect(),
            requests: Waiting::all::<W>(desk),
            timers: running.iter().filter_map(timer).collect(),
            rolls,
            runs: runs.map(|(schedule, &runs)| (Cow::Borrowed(schedule.name), runs)).collect(),
            dropped: Vec::new(),
        }
    }

    pub(super) fn add_dropped<W: Persist>(&mut self, state: &State<W>) {
        self.dropped.extend(state.dropped.iter().map(|(&(from, op, refusal), &count)| {
            let action = Verb::of(op.action());
            let reason = match refusal {
                Refusal::Dead => Reason::Dead,
                Refusal::Requires(Unmet { behavior, attribute }) => {
                    Reason::Requires(name::<W>(behavior), name::<W>(attribute))
                }
                Refusal::Cycle => Reason::Cycle,
                Refusal::Cut => Reason::Cut,
                Refusal::Undefined => Reason::Undefined,
            };
            let subject = action.has_subject().then(|| name::<W>(op.subject()));
            Dropped { sender: sender::<W>(from), action, subject, reason, count }
        }));
        self.dropped.sort_unstable();
    }
}

impl Waiting {
    fn all<W: Persist>(desk: &Desk) -> Vec<Self> {
        let (requests, words) = (desk.requests.borrow(), desk.words.borrow());
        let mut words = words.iter().copied();
        let describe = |&request: &Request| {
            let words: Vec<_> = words.by_ref().take(request.op.operands().0).collect();
            Self::of::<W>(request, &words)
        };
        requests.iter().filter_map(describe).collect()
    }

    /// `request` with its operands, unless it is about a transient type.
    fn of<W: Persist>(Request { op, target, origin }: Request, words: &[u64]) -> Option<Self> {
        let action = Verb::of(op.action());
        let (sender, from) = (sender::<W>(origin.sender), origin.entity);
        let (types, parent, timer, due) = Default::default();
        let mut waiting = Self { action, types, target, sender, from, parent, timer, due };
        if action.has_subject() {
            if is_transient::<W>(op.subject()) {
                return None;
            }
            waiting.types.push(name::<W>(op.subject()));
        }
        match action {
            Verb::Spawn | Verb::Apply => {
                let parts = words.iter().map(|&part| part as u32);
                waiting.types.extend(parts.filter(|&part| !is_transient::<W>(part)).map(name::<W>));
                waiting.types.sort_unstable();
            }
            Verb::SetParent => waiting.parent = Entity::from_bits(words[0]),
            Verb::StartTimer | Verb::CancelTimer => {
                waiting.timer = Some(Timer([words[0], words[1]]));
                waiting.due = words.get(2).copied().map(f64::from_bits);
            }
            Verb::Event | Verb::Changed | Verb::Insert | Verb::Remove | Verb::Despawn => {}
        }
        Some(waiting)
    }
}
