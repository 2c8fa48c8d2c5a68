//! Building a world from a ledger, and checking everything that the rest of the crate relies on.

use super::error::{SaveError, SaveErrorKind};
use super::ledger::{self, Ledger, Reason, Stretch, Verb, Waiting};
use super::migration::{Migration, Versioned};
use crate::marked::Sort;
use crate::persist::is_transient;
use crate::run::dropped::{Refusal, Unmet};
use crate::run::request::{Action, Op, Origin, Request};
use crate::storage::allocator::MAX_PAGES;
use crate::storage::mask::{Mask, PAGE, slot_at};
use crate::storage::slots::RETIRED;
use crate::world::state::State;
use crate::{Entity, Limits, Timer};
use std::collections::{BTreeSet, HashMap};

type Result<T = ()> = std::result::Result<T, SaveError>;

/// Counters past this could overflow. None gets there by counting.
const MAX_COUNT: u64 = 1 << 62;

macro_rules! refuse {
    ($($message:tt)*) => { return Err(SaveError::invalid(format_args!($($message)*))) };
}

/// A world that is being loaded. It is not whole, and must not run, before [`finish`](Self::finish).
pub(super) struct Builder<W: Versioned> {
    pub(super) state: State<W>,
    pub(super) migration: Migration<W>,
    indices: HashMap<&'static str, u32>,
    /// For each type, how many values the requests need, and how many the timers do.
    due: Vec<[usize; 2]>,
    /// The same, as read.
    pub(super) found: Vec<[usize; 2]>,
    /// The slots that waiting spawns have reserved.
    promised: BTreeSet<u32>,
    timers: BTreeSet<Timer>,
}

impl<W: Versioned> Builder<W> {
    pub(super) fn new() -> Self {
        let state = State::<W>::empty();
        let entries = &state.registry.entries;
        // Of two types with one name, one at most is kept, and the name is that one's.
        let mut order: Vec<_> = (0..entries.len() as u32).collect();
        order.sort_by_key(|&index| !is_transient::<W>(index));
        Self {
            migration: Migration::new(0),
            indices: order.into_iter().map(|at| (entries[at as usize].name, at)).collect(),
            due: vec![[0; 2]; entries.len()],
            found: vec![[0; 2]; entries.len()],
            promised: BTreeSet::new(),
            timers: BTreeSet::new(),
            state,
        }
    }

    /// The type that the save's `name` stands for, if any does.
    fn find(&self, name: &str) -> Option<u32> {
        match self.migration.rules.get(name) {
            Some(rule) => rule.as_ref().map(|&(index, _)| index),
            None => self.indices.get(name).copied(),
        }
    }

    /// The type that gets the values under `name`, or `None` if they are to be left out.
    pub(super) fn resolve(&self, name: &str) -> Result<Option<u32>> {
        match self.find(name) {
            None if !self.migration.rules.contains_key(name) => Err(SaveError::new(
                SaveErrorKind::UnknownType,
                format_args!(
                    "the save holds `{name}`, which the world `{}` does not list; \
                     `rename`, `convert` or `drop` it in the world's `impl Migrate`",
                    self.state.registry.name
                ),
            )),
            found => Ok(found.filter(|&index| !is_transient::<W>(index))),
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
        self.state.scene.clock = crate::run::timers::Clock { seed, ticks, time, dt: 0.0, passes };
        self.state.desk().timers_set.set(timers_set);
        let ledger::Limits { depth, requests: most, calls } = limits;
        self.state.limits = Limits { depth, requests: most, calls };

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
                self.state.desk().rolls.get_mut().insert((index, entity), count);
            }
        }
        for (schedule, repeats) in self.state.registry.schedules.iter().zip(&mut self.state.repeats)
        {
            *repeats = runs.get(schedule.name).copied().unwrap_or(0);
        }
        self.state.dropped = dropped.iter().filter_map(|count| self.dropped(count)).collect();
        Ok(())
    }

    /// Returns the kind of each page: that of its first slot.
    fn restore_slots(&mut self, stretches: &[Stretch<'_>]) -> Result<Vec<u64>> {
        let (slots, mut kinds) = (&mut self.state.scene.slots, Vec::new());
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
            for (place, &generation) in self.state.scene.slots.page(page).iter().enumerate() {
                let taken = generation % 2 == 1 || generation == RETIRED;
                if !taken && !self.promised.contains(&slot_at(page, place)) {
                    free.0[place / 64] |= 1 << (place % 64);
                }
            }
            self.state.desk().allocator.get_mut().add_page(kind, free.0);
        }
    }

    fn link(&mut self, child: Entity, parent: Entity) -> Result {
        let scene = &self.state.scene;
        if let Some(dead) = [parent, child].into_iter().find(|&one| !scene.slots.contains(one)) {
            refuse!("the save links entity {dead}, which is not alive, to a parent or child");
        }
        if scene.parent(child).is_some() {
            refuse!("the save lists entity {child} as a child twice");
        }
        if self.state.set_parent(child, parent).is_err() {
            refuse!("the save makes entity {child} its own ancestor");
        }
        Ok(())
    }

    fn origin(&self, waiting: &Waiting) -> Origin {
        let sender = waiting.sender.as_ref().and_then(|name| self.find(name));
        Origin { sender: sender.unwrap_or(Origin::HOST.sender), entity: waiting.from }
    }

    /// The types of a request that are kept, each checked to suit it, or `None` if its subject is not.
    fn types(&self, waiting: &Waiting) -> Result<Option<Vec<u32>>> {
        let Waiting { action, target, ref types, .. } = *waiting;
        let has_parts = matches!(action, Verb::Spawn | Verb::Apply);
        if !has_parts && types.len() != usize::from(action.has_subject()) {
            refuse!("`{action:?}` cannot have {} types", types.len());
        }
        let mut kept = Vec::new();
        let mut aimed = action != Verb::CancelTimer;
        for name in types {
            let Some(index) = self.resolve(name)? else { continue };
            let entry = self.state.registry.entry(index);
            let suits = match action {
                Verb::Event | Verb::StartTimer => entry.deliver.is_some(),
                Verb::Changed => entry.deliver_change.is_some(),
                Verb::Insert => entry.sort == Sort::Attribute,
                _ => matches!(entry.sort, Sort::Attribute | Sort::Behavior),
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

    /// The words of a timer that is to start: its handle, and the bits of its end.
    fn timer(&mut self, waiting: &Waiting) -> Result<[u64; 3]> {
        let (Some(timer @ Timer([pass, count])), Some(due)) = (waiting.timer, waiting.due) else {
            refuse!("it lacks its `timer` or `due`");
        };
        if due.is_nan() || due.is_sign_negative() {
            refuse!("it is due at {due}, which is not a time");
        }
        let unissued = match pass {
            0 => count > self.state.desk().timers_set.get(),
            _ => pass > self.state.scene.clock.passes,
        };
        if unissued || !self.timers.insert(timer) {
            refuse!("its handle is another timer's");
        }
        Ok([pass, count, due.to_bits()])
    }

    fn promise(&mut self, entity: Entity) -> Result {
        let generations = self.state.scene.slots.generations.as_flattened();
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
        let mut subject = types.first().copied().unwrap_or(0);
        let words: Vec<u64> = match (waiting.action, waiting.timer) {
            (Verb::Spawn | Verb::Apply, _) => {
                if let (Verb::Spawn, Some(entity)) = (waiting.action, waiting.target) {
                    self.promise(entity)?;
                }
                subject = types.len() as u32;
                types.iter().for_each(|&part| self.due[part as usize][0] += 1);
                types.iter().map(|&part| part.into()).collect()
            }
            (Verb::SetParent, _) => vec![waiting.parent.map_or(0, Entity::to_bits)],
            (Verb::StartTimer, _) => self.timer(waiting)?.into(),
            (Verb::CancelTimer, Some(timer)) => timer.0.into(),
            (Verb::CancelTimer, None) => refuse!("it lacks its `timer`"),
            (Verb::Event | Verb::Changed | Verb::Insert | Verb::Remove | Verb::Despawn, _) => {
                vec![]
            }
        };
        let (op, origin) = (Op::new(waiting.action.action(), subject), self.origin(waiting));
        if waiting.action.has_subject() {
            self.due[subject as usize][0] += op.operands().1;
        }
        let desk = self.state.desk();
        words.into_iter().for_each(|word| desk.push_words([word]));
        desk.request(op, waiting.target, origin);
        Ok(())
    }

    fn resume(&mut self, waiting: &Waiting) -> Result {
        if waiting.action != Verb::StartTimer {
            refuse!("its action is not `StartTimer`");
        }
        let Some(&[event]) = self.types(waiting)?.as_deref() else { return Ok(()) };
        let [pass, count, due] = self.timer(waiting)?;
        let (op, origin) = (Op::new(Action::Event, event), self.origin(waiting));
        // The events are parked in the order of their timers.
        let place = &mut self.due[event as usize][1];
        let request = Request { op, target: waiting.target, origin };
        self.state.timers.start(Timer([pass, count]), due, request, *place);
        *place += 1;
        Ok(())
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
        let Some(supply) = self.migration.supplies.get_mut(&index) else { return Ok(false) };
        match supply(&mut self.state, slot) {
            Ok(()) => Ok(true),
            Err(problem) => refuse!("a supplied `{}`: {problem}", self.state.registry.name(index)),
        }
    }

    /// Checks what needs all the values, and makes those that are missing.
    pub(super) fn finish(&mut self) -> Result {
        let registry = self.state.registry;
        for (index, entry) in (0..).zip(&registry.entries) {
            let (name, due, found) =
                (entry.name, self.due[index as usize], self.found[index as usize]);
            if let Some(at) = (0..2).find(|&at| due[at] != found[at]) {
                let (what, due, found) = (["requests", "timers"][at], due[at], found[at]);
                refuse!("the save's {what} need {due} of `{name}`, and it has {found}");
            }
            let is_missing = |state: &State<W>| state.presence(index).len() == 0;
            if let Some(start) = entry.start.filter(|_| is_missing(&self.state))
                && !self.supply(index, 0)?
            {
                start(&mut self.state);
                if is_missing(&self.state) {
                    refuse!(
                        "the save lacks `{name}`, which has no default; \
                         implement `Default`, or `supply` it in the world's `impl Migrate`"
                    );
                }
            }
            entry.requires.iter().try_for_each(|&attribute| self.require(index, attribute))?;
        }
        #[cfg(feature = "scripts")]
        self.state.admit_loaded_scripts()?;
        Ok(())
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
                    self.state.scene.slots.entity(slot)
                );
            }
        }
        Ok(())
    }
}
