//! Building a world from a ledger, and checking everything that the rest of the crate relies on.

/// Returns the error for a save that describes what cannot be.
macro_rules! refuse {
    ($($message:tt)*) => { return Err(SaveError::invalid(format_args!($($message)*))) };
}

mod topics;
mod waiting;

use super::error::{SaveError, SaveErrorKind};
use super::ledger::{self, Ledger, Reason, Stretch};
use super::migration::Rules;
use super::topics::Topics;
use crate::base::dropped::{LastDropped, Refusal, Unmet};
use crate::base::entity::Entity;
use crate::base::order;
use crate::engine::build;
use crate::engine::drops::{DropKind, MAX_COUNT};
use crate::engine::limits::Limits;
use crate::engine::state::State;
use crate::mail::request::{Op, Origin};
use crate::storage::allocator::MAX_PAGES;
use crate::storage::clock::Clock;
use crate::storage::mask::{Mask, PAGE, slot_at};
use crate::storage::slots::RETIRED;
use crate::storage::values::Values;
use crate::topics::relations::linking::link_quietly;
use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use waiting::Pending;

type Result<T = ()> = std::result::Result<T, SaveError>;

/// What a type of the save has become.
#[derive(Default)]
pub(super) struct Successors {
    /// The types that keep its values. There is none if it is left out.
    pub(super) kept: Vec<u32>,
    /// The transient ones beside those.
    left_out: Vec<u32>,
    /// If it is split, a number that no other name of the save has.
    pub(super) split: Option<usize>,
}

/// Where a value goes.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    /// That of a live entity, or 0 for a resource or System.
    Slot(u32),
    Queued,
    Timed,
    Output(Option<Entity>),
    Link([Entity; 2]),
}

/// A world that is being loaded. It is not whole, and must not run, before [`finish`](Self::finish).
pub(super) struct Builder {
    pub(super) state: State,
    pub(super) rules: Rules,
    indices: HashMap<String, u32>,
    /// For each type, the value that has just been read.
    pub(super) read: Vec<Values>,
    pending: Pending,
    /// It is put in place last, since it is about all the rest.
    topics: Option<Topics>,
}

impl Builder {
    /// `state` is empty.
    pub(super) fn new(state: State) -> Self {
        let registry = state.registry;
        // Of two types with one name, one at most is kept, and the name is that one's.
        let mut all: Vec<_> = (0..registry.entries.len() as u32).collect();
        order::sort_by_key(&mut all, |&index| !registry.is_transient(index));
        // The world that saved may have had a type to set this one apart from.
        let mut indices = HashMap::new();
        for &index in &all {
            indices.extend(registry.entry(index).longer_names().map(|name| (name, index)));
        }
        indices.extend(all.iter().map(|&it| (registry.entry(it).saved_name.to_owned(), it)));
        Self {
            state,
            rules: Rules::default(),
            indices,
            read: registry.value_types().map(Values::new).collect(),
            pending: Pending::default(),
            topics: None,
        }
    }

    /// Moves what has just been read for `successors` to its place.
    pub(super) fn put_all(
        &mut self,
        successors: &Successors,
        to: Destination,
    ) -> std::result::Result<(), &'static str> {
        successors.left_out.iter().for_each(|&index| self.read[index as usize].drop_last());
        successors.kept.iter().try_for_each(|&index| self.put(index, successors.split, to))
    }

    fn put(
        &mut self,
        index: u32,
        split: Option<usize>,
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
            Destination::Queued => self.pending.queued.add((index, split), entry, value),
            Destination::Timed => self.pending.timed.add((index, split), entry, value),
            Destination::Output(target) if entry.is_output() => {
                self.state.outputs[index as usize].keep(target, value);
            }
            // Nobody could drain an event that is no longer an output.
            Destination::Output(_) => value.drop_last(),
            Destination::Link([source, target]) => {
                if !self.state.contains(source) {
                    return Err("the entity is not alive");
                }
                self.state.queue().first_values(index).take_last(value);
                return match link_quietly(&mut self.state, index, source, target) {
                    Ok(made) if made.is_new() => Ok(()),
                    Ok(_) => Err("it has a link twice, or more links than the relation allows"),
                    Err(Refusal::Dead) => Err("its target is not alive"),
                    Err(Refusal::Taken) => {
                        Err("its target has another link, and the relation is exclusive")
                    }
                    Err(_) => Err("its link closes a cycle"),
                };
            }
        }
        Ok(())
    }

    /// The type that the save's `name` stands for, if any does, or the first that it is split into.
    fn find(&self, name: &str) -> Option<u32> {
        match self.rules.successors.get(name) {
            Some(rule) => rule.as_ref()?.types.first().copied(),
            None => self.indices.get(name).copied(),
        }
    }

    /// What gets the values under `name`.
    pub(super) fn resolve(&self, name: &str) -> Result<Successors> {
        let registry = self.state.registry;
        let (types, split) = match (self.rules.successors.get(name), self.indices.get(name)) {
            (Some(None), _) => (&[][..], None),
            (Some(Some(rule)), _) => {
                (&rule.types[..], (rule.types.len() > 1).then_some(rule.number))
            }
            (None, Some(index)) => (std::slice::from_ref(index), None),
            (None, None) => {
                let message = format_args!(
                    "the save holds `{name}`, which the world `{}` does not list; \
                     `rename`, `convert` or `drop` it in the world's `impl Migrate`",
                    registry.name
                );
                return Err(SaveError::new(SaveErrorKind::UnknownType, message));
            }
        };
        if split.is_some() && types.iter().any(|&index| registry.entry(index).sort.is_event()) {
            let message = format!("`{name}` is split, and an event cannot be one of the parts");
            return Err(SaveError::migration(message.into()));
        }
        let (left_out, kept) = types.iter().partition(|&&index| registry.is_transient(index));
        Ok(Successors { kept, left_out, split })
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
            self.enqueue(at, request)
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
                *self.state.outbox().rolls.get_mut().count_mut(index, entity) = count;
            }
        }
        for (schedule, repeats) in
            self.state.registry.schedules.iter().zip(&mut self.state.scheduler.repeats)
        {
            *repeats = runs.get(schedule.name).copied().unwrap_or(0);
        }
        self.state.dropped = order::tree_of(dropped.iter().filter_map(|count| self.dropped(count)));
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
                if !taken && !self.pending.promised.contains(&slot_at(page, place)) {
                    free.set(place);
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

    fn dropped(&self, dropped: &ledger::Dropped) -> Option<(DropKind, (u64, Option<LastDropped>))> {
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
            Reason::Off => Refusal::Off,
            Reason::Overdue => Refusal::Overdue,
            Reason::SameEnds => Refusal::SameEnds,
            Reason::Taken => Refusal::Taken,
        };
        Some(((sender, Op::new(action.action(), subject), refusal), (*count, None)))
    }

    /// Gives `slot` the type `index` if the migration can. Returns whether it did.
    fn supply(&mut self, index: u32, slot: u32) -> Result<bool> {
        let Some(supply) = self.rules.supplies.get_mut(&index) else { return Ok(false) };
        supply(&mut self.read[index as usize]);
        match self.put(index, None, Destination::Slot(slot)) {
            Ok(()) => Ok(true),
            Err(problem) => refuse!("a supplied `{}`: {problem}", self.state.registry.name(index)),
        }
    }

    /// Checks what needs all the values, and makes those that are missing. With a place for its `roots`,
    /// it has to be an export.
    pub(super) fn finish(&mut self, roots: Option<&mut Vec<Entity>>) -> Result {
        let (registry, is_export) = (self.state.registry, roots.is_some());
        let wrong_sort = |message| Err(SaveError::new(SaveErrorKind::NotASave, message));
        match (roots, self.topics.as_mut().and_then(|topics| topics.roots.take())) {
            (Some(roots), Some(saved)) => *roots = saved,
            (Some(_), None) => return wrong_sort("this is a save of a whole world; `load` it"),
            (None, Some(_)) => {
                return wrong_sort("this is an export of some entities; `import` it");
            }
            (None, None) => {}
        }
        self.hand_over_pending()?;
        for (index, entry) in (0..).zip(&registry.entries) {
            let name = entry.saved_name;
            let is_missing = |state: &State| state.presence(index).len() == 0;
            let is_due = entry.sort.is_single() && !is_export;
            if is_due && is_missing(&self.state) && !self.supply(index, 0)? {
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
        self.restore_topics()?;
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
