//! Building a world from a ledger, and checking everything that the rest of the crate relies on.

use super::error::{SaveError, SaveErrorKind};
use super::ledger::{self, Ledger, Reason, Stretch, Verb, Waiting};
use super::migration::Rules;
use crate::base::dropped::{Refusal, Unmet};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::order;
use crate::engine::build;
use crate::engine::limits::Limits;
use crate::engine::state::State;
use crate::mail::request::{Action, Header, Op, Origin, Parts, Request, Task};
use crate::mail::timers::Timer;
use crate::storage::allocator::MAX_PAGES;
use crate::storage::clock::Clock;
use crate::storage::mask::{Mask, PAGE, slot_at};
use crate::storage::slots::RETIRED;
use crate::storage::values::Values;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

type Result<T = ()> = std::result::Result<T, SaveError>;

/// Counters past this could overflow. None gets there by counting.
const MAX_COUNT: u64 = 1 << 62;

macro_rules! refuse {
    ($($message:tt)*) => { return Err(SaveError::invalid(format_args!($($message)*))) };
}

/// Where a value goes.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    /// That of a live entity, or 0 for a resource or System.
    Slot(u32),
    Queued,
    Timed,
    Output(Option<Entity>),
}

/// A world that is being loaded. It is not whole, and must not run, before [`finish`](Self::finish).
pub(super) struct Builder {
    pub(super) state: State,
    pub(super) rules: Rules,
    indices: HashMap<&'static str, u32>,
    /// For each type, the value that has just been read.
    pub(super) read: Vec<Values>,
    /// For each type, how many values the requests need, and how many the timers do.
    due: Vec<[usize; 2]>,
    /// The timers, in their order. They start once their events have been read.
    timers: Vec<(Timer, f64, Header)>,
    /// For each type, those events.
    timed: Vec<Values>,
    /// The slots that waiting spawns have reserved.
    promised: HashSet<u32>,
    handles: HashSet<Timer>,
}

impl Builder {
    /// `state` is empty.
    pub(super) fn new(state: State) -> Self {
        let registry = state.registry;
        // Of two types with one name, one at most is kept, and the name is that one's.
        let mut all: Vec<_> = (0..registry.entries.len() as u32).collect();
        order::sort_by_key(&mut all, |&index| !registry.is_transient(index));
        Self {
            state,
            rules: Rules::default(),
            indices: all.into_iter().map(|at| (registry.entry(at).name, at)).collect(),
            read: registry.value_types().map(Values::new).collect(),
            due: vec![[0; 2]; registry.entries.len()],
            timers: Vec::new(),
            timed: registry.value_types().map(Values::new).collect(),
            promised: HashSet::new(),
            handles: HashSet::new(),
        }
    }

    /// Moves the value of the type `index` that has just been read to its place.
    pub(super) fn put(
        &mut self,
        index: u32,
        to: Destination,
    ) -> std::result::Result<(), &'static str> {
        let (entry, value) = (self.state.registry.entry(index), &mut self.read[index as usize]);
        match to {
            Destination::Slot(slot) => {
                // A guard is written for values that the game made, and may assume what a file breaks.
                if let Some(guard) = entry.guard {
                    catch_unwind(AssertUnwindSafe(|| (guard.constrain)(value.last_mut())))
                        .map_err(|_| "its guard panicked on the value")?;
                }
                if build::store(&mut self.state, index, slot, value) {
                    return Err("it is there twice");
                }
            }
            Destination::Queued => self.state.queue().new_values(index).take_last(value),
            Destination::Timed => self.timed[index as usize].take_last(value),
            Destination::Output(target) if entry.is_output() => {
                self.state.outputs[index as usize].keep(target, value);
            }
            // Nobody could drain an event that is no longer an output.
            Destination::Output(_) => value.drop_last(),
        }
        Ok(())
    }

    /// The type that the save's `name` stands for, if any does.
    fn find(&self, name: &str) -> Option<u32> {
        match self.rules.successors.get(name) {
            Some(rule) => rule.as_ref().map(|&(index, _)| index),
            None => self.indices.get(name).copied(),
        }
    }

    /// The type that gets the values under `name`, or `None` if they are to be left out.
    pub(super) fn resolve(&self, name: &str) -> Result<Option<u32>> {
        match self.find(name) {
            None if !self.rules.successors.contains_key(name) => Err(SaveError::new(
                SaveErrorKind::UnknownType,
                format_args!(
                    "the save holds `{name}`, which the world `{}` does not list; \
                     `rename`, `convert` or `drop` it in the world's `impl Migrate`",
                    self.state.registry.name
                ),
            )),
            found => Ok(found.filter(|&index| !self.state.registry.is_transient(index))),
        }
    }

    pub(super) fn restore(&mut self, ledger: Ledger<'_>) -> Result {
        let Ledger { clock, limits, slots, children, requests, timers, rolls, runs, dropped } =
            ledger;
        let ledger::Clock { seed, ticks, time, passes, timers_set } = clock;
        let counts = [ticks, passes, timers_set].into_iter().chain(runs.values().copied());
        let counts = counts.chain(rolls.iter().map(|roll| roll.2));
        if let Some(count) = counts.chain(dropped.iter().map(|d| d.count)).find(|&n| n > MAX_COUNT)
        {
            refuse!("the save has a count of {count}, which no world can reach");
        }
        if !(time.is_finite() && time.is_sign_positive()) {
            refuse!("the save's time is {time}, which is not a number of seconds");
        }
        self.state.entities.clock = Clock { seed, ticks, time, dt: 0.0, passes };
        self.state.outbox().timers_set.set(timers_set);
        let ledger::Limits { depth, requests: most, calls } = limits;
        self.state.chain.limits = Limits { depth, requests: most, calls };

        let kinds = self.restore_slots(&slots)?;
        for (parent, children) in children {
            children.into_iter().try_for_each(|child| self.link(child, parent))?;
        }
        for (at, request) in (1_u64..).zip(&requests) {
            self.enqueue(request)
                .map_err(|error| error.within(format_args!("the save's request {at}")))?;
        }
        for (at, timer) in (1_u64..).zip(&timers) {
            self.resume(timer)
                .map_err(|error| error.within(format_args!("the save's timer {at}")))?;
        }
        self.restore_allocator(&kinds);

        // What is left only counts things. The counts of what the game no longer has are forgotten.
        for (name, entity, count) in rolls {
            if let Some(index) = self.find(&name) {
                self.state.outbox().rolls.get_mut().insert((index, entity), count);
            }
        }
        for (schedule, repeats) in
            self.state.registry.schedules.iter().zip(&mut self.state.scheduler.repeats)
        {
            *repeats = runs.get(schedule.name).copied().unwrap_or(0);
        }
        self.state.dropped = dropped.iter().filter_map(|count| self.dropped(count)).collect();
        Ok(())
    }

    /// Returns the kind of each page: that of its first slot.
    fn restore_slots(&mut self, stretches: &[Stretch<'_>]) -> Result<Vec<u64>> {
        let (slots, mut kinds) = (&mut self.state.entities.slots, Vec::new());
        let all = stretches.iter().flat_map(|stretch| {
            stretch.generations.iter().map(|&generation| (stretch.kind, generation))
        });
        for (slot, (kind, generation)) in all.enumerate() {
            if slot % PAGE == 0 {
                if kinds.len() == MAX_PAGES {
                    refuse!("the save has more slots than a world can");
                }
                kinds.push(kind);
                slots.generations.push([0; PAGE]);
            }
            if generation > RETIRED {
                refuse!("slot {slot} has the generation {generation}, which no slot can reach");
            }
            slots.generations[slot / PAGE][slot % PAGE] = generation;
            slots.len += generation as usize % 2;
        }
        Ok(kinds)
    }

    fn restore_allocator(&mut self, kinds: &[u64]) {
        for (page, &kind) in (0..).zip(kinds) {
            let mut free = Mask::EMPTY;
            for (place, &generation) in self.state.entities.slots.page(page).iter().enumerate() {
                let taken = generation % 2 == 1 || generation == RETIRED;
                if !taken && !self.promised.contains(&slot_at(page, place)) {
                    free.0[place / 64] |= 1 << (place % 64);
                }
            }
            self.state.allocator().add_page(kind, free.0);
        }
    }

    fn link(&mut self, child: Entity, parent: Entity) -> Result {
        let entities = &self.state.entities;
        if let Some(dead) = [parent, child].into_iter().find(|&one| !entities.slots.contains(one)) {
            refuse!("the save links entity {dead}, which is not alive, to a parent or child");
        }
        if entities.parent(child).is_some() {
            refuse!("the save lists entity {child} as a child twice");
        }
        if build::set_parent(&mut self.state, child, parent).is_err() {
            refuse!("the save makes entity {child} its own ancestor");
        }
        Ok(())
    }

    fn origin(&self, waiting: &Waiting) -> Origin {
        let sender = waiting.sender.as_ref().and_then(|name| self.find(name));
        Origin { sender: sender.unwrap_or(Origin::HOST.sender), entity: waiting.from }
    }

    /// The types of a request that are kept, each checked to suit it, or `None` if its subject is not.
    fn types(&self, waiting: &Waiting) -> Result<Option<Parts>> {
        let Waiting { action, target, ref types, .. } = *waiting;
        let has_parts = matches!(action, Verb::Spawn | Verb::Apply);
        if !has_parts && types.len() != usize::from(action.has_subject()) {
            refuse!("`{action:?}` cannot have {} types", types.len());
        }
        let mut kept = Parts::new();
        let mut aimed = action != Verb::CancelTimer;
        for name in types {
            let Some(index) = self.resolve(name)? else { continue };
            let entry = self.state.registry.entry(index);
            let suits = match action {
                Verb::Event | Verb::StartTimer => entry.sort.is_event(),
                Verb::Changed => entry.is_watched(),
                Verb::Insert => entry.sort == Sort::Attribute,
                _ => entry.sort.is_component(),
            };
            if !suits {
                refuse!("`{action:?}` cannot be about `{name}`");
            }
            if kept.contains(&index) {
                refuse!("it has `{name}` twice");
            }
            aimed = entry.sort != Sort::GameEvent;
            kept.push(index);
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
        let (Some(timer @ Timer([pass, count])), Some(due)) = (waiting.timer, waiting.due) else {
            refuse!("it lacks its `timer` or `due`");
        };
        if due.is_nan() || due.is_sign_negative() {
            refuse!("it is due at {due}, which is not a time");
        }
        let unissued = match pass {
            0 => count > self.state.outbox().timers_set.get(),
            _ => pass > self.state.entities.clock.passes,
        };
        if unissued || !self.handles.insert(timer) {
            refuse!("its handle is another timer's");
        }
        Ok((timer, due))
    }

    fn promise(&mut self, entity: Entity) -> Result {
        let generations = self.state.entities.slots.generations.as_flattened();
        let is_next = generations.get(entity.slot() as usize).is_some_and(|&generation| {
            generation != RETIRED && generation + 1 == entity.generation()
        });
        if !is_next || !self.promised.insert(entity.slot()) {
            refuse!("it spawns entity {entity}, whose slot is not free for it");
        }
        Ok(())
    }

    fn enqueue(&mut self, waiting: &Waiting) -> Result {
        let Some(types) = self.types(waiting)? else { return Ok(()) };
        let (subject, mut target) = (types.first().copied().unwrap_or(0), waiting.target);
        let task = match waiting.action {
            Verb::Event => Task::Event(subject),
            Verb::Changed => Task::Changed(subject),
            Verb::Insert => Task::Insert(subject),
            Verb::Remove => Task::Remove(subject),
            Verb::Spawn => Task::Spawn(types),
            Verb::Apply if types.is_empty() && target == Some(Entity::DEAD) => {
                target = None;
                Task::Undefined
            }
            Verb::Apply => Task::Apply(types),
            Verb::Despawn => Task::Despawn,
            Verb::SetParent => Task::SetParent(waiting.parent),
            Verb::StartTimer => {
                let (timer, due) = self.timer(waiting)?;
                Task::StartTimer { event: subject, timer, due }
            }
            Verb::CancelTimer => match waiting.timer {
                Some(timer) => Task::CancelTimer(timer),
                None => refuse!("it lacks its `timer`"),
            },
        };
        let request = Request { task, target, origin: self.origin(waiting) };
        request.promise().map_or(Ok(()), |entity| self.promise(entity))?;
        request.task.value_types().into_iter().for_each(|index| self.due[index as usize][0] += 1);
        self.state.queue().push(&request);
        Ok(())
    }

    fn resume(&mut self, waiting: &Waiting) -> Result {
        if waiting.action != Verb::StartTimer {
            refuse!("its action is not `StartTimer`");
        }
        let Some(&[event]) = self.types(waiting)?.as_deref() else { return Ok(()) };
        let (timer, due) = self.timer(waiting)?;
        let (op, origin) = (Op::new(Action::Event, event), self.origin(waiting));
        self.timers.push((timer, due, Header { op, target: waiting.target, origin }));
        self.due[event as usize][1] += 1;
        Ok(())
    }

    fn start_timers(&mut self) {
        // Each takes the last of its type, so the events are turned round first.
        for (read, timed) in self.read.iter_mut().zip(&mut self.timed) {
            read.append_reversed(timed);
        }
        for (timer, due, header) in self.timers.drain(..) {
            self.state.timers.start(
                timer,
                due,
                header,
                &mut self.read[header.op.subject() as usize],
            );
        }
    }

    fn dropped(&self, dropped: &ledger::Dropped) -> Option<((u32, Op, Refusal), u64)> {
        let ledger::Dropped { sender, action, subject, reason, count } = dropped;
        let sender = sender.as_ref().map_or(Some(Origin::HOST.sender), |name| self.find(name))?;
        let subject = if action.has_subject() { self.find(subject.as_ref()?)? } else { 0 };
        let refusal = match reason {
            Reason::Dead => Refusal::Dead,
            Reason::Requires(behavior, attribute) => Refusal::Requires(Unmet {
                behavior: self.find(behavior)?,
                attribute: self.find(attribute)?,
            }),
            Reason::Cycle => Refusal::Cycle,
            Reason::Cut => Refusal::Cut,
            Reason::Undefined => Refusal::Undefined,
        };
        Some(((sender, Op::new(action.action(), subject), refusal), *count))
    }

    /// Gives `slot` the type `index` if the migration can. Returns whether it did.
    fn supply(&mut self, index: u32, slot: u32) -> Result<bool> {
        let Some(supply) = self.rules.supplies.get_mut(&index) else { return Ok(false) };
        supply(&mut self.read[index as usize]);
        match self.put(index, Destination::Slot(slot)) {
            Ok(()) => Ok(true),
            Err(problem) => refuse!("a supplied `{}`: {problem}", self.state.registry.name(index)),
        }
    }

    /// Checks what needs all the values, and makes those that are missing.
    pub(super) fn finish(&mut self) -> Result {
        let registry = self.state.registry;
        for (index, entry) in (0..).zip(&registry.entries) {
            let (name, due) = (entry.name, self.due[index as usize]);
            let found = [self.state.queue().value_count(index), self.timed[index as usize].len()];
            if let Some(at) = (0..2).find(|&at| due[at] != found[at]) {
                let (what, due, found) = (["requests", "timers"][at], due[at], found[at]);
                refuse!("the save's {what} need {due} of `{name}`, and it has {found}");
            }
            let is_missing = |state: &State| state.presence(index).len() == 0;
            if entry.sort.is_single() && is_missing(&self.state) && !self.supply(index, 0)? {
                build::start(&mut self.state, index);
                if is_missing(&self.state) {
                    refuse!(
                        "the save lacks `{name}`, which has no default; \
                         implement `Default`, or `supply` it in the world's `impl Migrate`"
                    );
                }
            }
            entry.requires.iter().try_for_each(|&attribute| self.require(index, attribute))?;
        }
        self.start_timers();
        let mut extensions = registry.extensions();
        extensions.try_for_each(|it| it.admit_loaded(&mut self.state)).map_err(SaveError::invalid)
    }

    fn require(&mut self, behavior: u32, attribute: u32) -> Result {
        let registry = self.state.registry;
        let [has, needs] = [behavior, attribute].map(|at| self.state.presence(at));
        let lacking: Vec<_> = has.slots().filter(|&slot| !needs.has(slot)).collect();
        for slot in lacking {
            if !self.supply(attribute, slot)? {
                let (behavior, attribute) = registry.names(Unmet { behavior, attribute });
                refuse!(
                    "`{behavior}` requires `{attribute}`, which entity {} lacks in the save; \
                     if that is new, `supply` it in the world's `impl Migrate`",
                    self.state.entities.slots.entity(slot)
                );
            }
        }
        Ok(())
    }
}
