//! The waiting requests and running timers of a save, whose values come later in it.

use super::{Builder, Result};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::order;
use crate::engine::registry::{Entry, Registry};
use crate::mail::request::{Action, Header, Op, Origin, Parts, Request, Task};
use crate::mail::terms::{Part, Terms};
use crate::mail::timers::Timer;
use crate::save::error::SaveError;
use crate::save::ledger::{Verb, Waiting};
use crate::storage::slots::RETIRED;
use crate::storage::values::Values;
use std::collections::{BTreeMap, HashSet};

/// A type, and the split that its values come out of, if any.
type ValueSource = (u32, Option<usize>);

#[derive(Default)]
pub(super) struct Pending {
    pub(super) queued: Owed,
    pub(super) timed: Owed,
    /// Whose value each request needs, in their order, and whether it keeps that.
    needs: Vec<(ValueSource, bool)>,
    /// The requests, each with its number in the save. They are queued once their details have been read.
    pub(super) requests: Vec<(u64, Request)>,
    /// The timers, in their order. They start once their events have been read.
    timers: Vec<(Timer, f64, Header)>,
    /// The slots that waiting spawns have reserved.
    pub(super) promised: HashSet<u32>,
    handles: HashSet<Timer>,
}

/// How many values are needed of each type, and those that have been read.
#[derive(Default)]
pub(super) struct Owed(BTreeMap<ValueSource, (usize, Option<Values>)>);

impl Owed {
    fn expect(&mut self, of: ValueSource) {
        self.0.entry(of).or_default().0 += 1;
    }

    /// Takes the last of `value`, which is of the type `entry`.
    pub(super) fn add(&mut self, of: ValueSource, entry: &Entry, value: &mut Values) {
        let read = &mut self.0.entry(of).or_default().1;
        read.get_or_insert_with(|| Values::new(entry.value_type())).take_last(value);
    }

    /// The values, each list with its first one last. `what` needs them.
    fn settle(self, registry: &Registry, what: &str) -> Result<BTreeMap<ValueSource, Values>> {
        let mut settled = BTreeMap::new();
        for (of, (due, read)) in self.0 {
            let (entry, found) = (registry.entry(of.0), read.as_ref().map_or(0, Values::len));
            let Some(mut read) = read.filter(|_| found == due) else {
                refuse!(
                    "the save's {what} need {due} of `{}`, and it has {found}",
                    entry.saved_name
                );
            };
            let mut reversed = Values::new(entry.value_type());
            reversed.append_reversed(&mut read);
            settled.insert(of, reversed);
        }
        Ok(settled)
    }
}

impl Builder {
    fn origin(&self, waiting: &Waiting) -> Origin {
        let sender = waiting.sender.as_ref().and_then(|name| self.find(name));
        Origin { sender: sender.unwrap_or(Origin::HOST.sender), entity: waiting.from }
    }

    /// The types of a request that are kept, each checked to suit it, or `None` if its subject is not.
    fn types(&self, waiting: &Waiting) -> Result<Option<Vec<ValueSource>>> {
        let Waiting { action, target, ref types, .. } = *waiting;
        let has_parts = matches!(action, Verb::Spawn | Verb::Apply);
        if !has_parts && types.len() != usize::from(action.has_subject()) {
            refuse!("`{action:?}` cannot have {} types", types.len());
        }
        let (mut kept, mut aimed) = (
            Vec::<ValueSource>::new(),
            !matches!(action, Verb::CancelTimer | Verb::Repeat | Verb::Bind),
        );
        for name in types {
            let successors = self.resolve(name)?;
            for index in successors.kept {
                let entry = self.state.registry.entry(index);
                let suits = match action {
                    Verb::Event | Verb::StartTimer => entry.sort.is_event(),
                    Verb::Changed if successors.split.is_none() => entry.is_watched(),
                    Verb::Insert if successors.split.is_none() => entry.sort == Sort::Attribute,
                    Verb::Link | Verb::Unlink => {
                        entry.sort == Sort::Relation && successors.split.is_none()
                    }
                    _ => entry.sort.is_component(),
                };
                if !suits {
                    refuse!("`{action:?}` cannot be about `{name}`");
                }
                if kept.iter().any(|other| other.0 == index) {
                    refuse!("it has `{name}` twice");
                }
                aimed = entry.sort != Sort::GameEvent;
                kept.push((index, successors.split));
            }
        }
        if action.has_subject() && kept.is_empty() {
            return Ok(None);
        }
        if aimed != target.is_some() {
            refuse!("it {} a target", if aimed { "lacks" } else { "cannot have" });
        }
        Ok(Some(kept))
    }

    /// The handle and the end of a timer that is to start.
    fn timer(&mut self, waiting: &Waiting) -> Result<(Timer, f64)> {
        let Some(timer @ Timer([pass, count])) = waiting.timer else {
            refuse!("it lacks its `timer`");
        };
        // JSON writes infinity as it writes `None`.
        let due = waiting.due.unwrap_or(f64::INFINITY);
        if due.is_nan() || due.is_sign_negative() {
            refuse!("it is due at {due}, which is not a time");
        }
        let unissued = match pass {
            0 => count > self.state.outbox().timers_set.get(),
            _ => pass > self.state.entities.clock.passes,
        };
        if unissued || !self.pending.handles.insert(timer) {
            refuse!("its handle is another timer's");
        }
        Ok((timer, due))
    }

    fn promise(&mut self, entity: Entity) -> Result {
        let generations = self.state.entities.slots.generations.as_flattened();
        let is_next = generations.get(entity.slot() as usize).is_some_and(|&generation| {
            generation != RETIRED && generation + 1 == entity.generation()
        });
        if !is_next || !self.pending.promised.insert(entity.slot()) {
            refuse!("it spawns entity {entity}, whose slot is not free for it");
        }
        Ok(())
    }

    pub(super) fn enqueue(&mut self, number: u64, waiting: &Waiting) -> Result {
        let Some(mut types) = self.types(waiting)? else { return Ok(()) };
        let is_split = types.iter().any(|ty| ty.1.is_some());
        if !is_split || !matches!(waiting.action, Verb::Changed | Verb::Remove) {
            return self.enqueue_one(number, waiting, &types);
        }
        // A Behavior has to leave before the Attributes that it requires.
        if waiting.action == Verb::Remove {
            order::sort_by_key(&mut types, |ty| std::cmp::Reverse(ty.0));
        }
        for ty in types {
            if waiting.action == Verb::Remove || self.state.registry.entry(ty.0).is_watched() {
                self.enqueue_one(number, waiting, &[ty])?;
            } else {
                (0..2).for_each(|_| self.need(ty, false));
            }
        }
        Ok(())
    }

    fn need(&mut self, ty: ValueSource, keeps: bool) {
        self.pending.queued.expect(ty);
        self.pending.needs.push((ty, keeps));
    }

    fn enqueue_one(&mut self, number: u64, waiting: &Waiting, types: &[ValueSource]) -> Result {
        let parts: Parts = types.iter().map(|ty| ty.0).collect();
        let (subject, mut target) = (parts.first().copied().unwrap_or(0), waiting.target);
        let handle = || waiting.timer.ok_or_else(|| SaveError::invalid("it lacks its `timer`"));
        let task = match waiting.action {
            Verb::Event => Task::Event(subject),
            Verb::Changed => Task::Changed(subject),
            Verb::Insert if types[0].1.is_some() => Task::Apply(parts, Terms::default()),
            Verb::Insert => Task::Insert(subject),
            Verb::Remove => Task::Remove(subject),
            Verb::Spawn => Task::Spawn(parts, Terms { parent: waiting.parent, ..Terms::default() }),
            Verb::Apply if types.is_empty() && target == Some(Entity::DEAD) => {
                target = None;
                Task::Undefined
            }
            Verb::Apply => Task::Apply(parts, Terms::default()),
            Verb::Despawn => Task::Despawn,
            Verb::SetParent => Task::SetParent(waiting.parent),
            Verb::StartTimer => {
                let (timer, due) = self.timer(waiting)?;
                Task::StartTimer { event: subject, timer, due }
            }
            Verb::CancelTimer => Task::CancelTimer(handle()?),
            Verb::Repeat => Task::Repeat { timer: handle()?, start: 0.0, period: 0.0 },
            // Without details, its owner is one that no entity has.
            Verb::Bind => Task::Bind { timer: handle()?, owner: Part::Foreign(0), departures: 0 },
            Verb::SwitchOn => Task::Switch(true),
            Verb::SwitchOff => Task::Switch(false),
            Verb::Link => {
                Task::Link { relation: subject, to: waiting.parent.unwrap_or(Entity::DEAD) }
            }
            Verb::Unlink => Task::Unlink { relation: subject, from: waiting.parent },
        };
        let request = Request { task, target, origin: self.origin(waiting) };
        request.promise().map_or(Ok(()), |entity| self.promise(entity))?;
        for (_, &ty) in request.task.value_types().iter().zip(types.iter().cycle()) {
            self.need(ty, true);
        }
        self.pending.requests.push((number, request));
        Ok(())
    }

    pub(super) fn resume(&mut self, waiting: &Waiting) -> Result {
        if waiting.action != Verb::StartTimer {
            refuse!("its action is not `StartTimer`");
        }
        let Some(&[(event, _)]) = self.types(waiting)?.as_deref() else { return Ok(()) };
        let (timer, due) = self.timer(waiting)?;
        let (op, origin) = (Op::new(Action::Event, event), self.origin(waiting));
        self.pending.timers.push((timer, due, Header { op, target: waiting.target, origin }));
        self.pending.timed.expect((event, None));
        Ok(())
    }

    /// Gives the requests their values, and starts the timers.
    pub(super) fn hand_over_pending(&mut self) -> Result {
        const COUNTED: &str = "the values have been counted";
        let Pending { queued, timed, needs, requests, timers, .. } =
            std::mem::take(&mut self.pending);
        requests.iter().for_each(|(_, request)| self.state.queue().push(request));
        let mut queued = queued.settle(self.state.registry, "requests")?;
        let mut timed = timed.settle(self.state.registry, "timers")?;
        for (ty, keeps) in needs {
            let values = queued.get_mut(&ty).expect(COUNTED);
            if keeps {
                self.state.queue().new_values(ty.0).take_last(values)
            } else {
                values.drop_last()
            }
        }
        for (timer, due, header) in timers {
            let events = timed.get_mut(&(header.op.subject(), None)).expect(COUNTED);
            self.state.timers.start(timer, due, header, events);
        }
        Ok(())
    }
}
