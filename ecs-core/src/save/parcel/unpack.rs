//! From a parcel to a world. All that can fail comes before anything changes.

use super::{Alarm, Parcel};
use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::engine::build;
use crate::engine::notices::{Happening, announce};
use crate::engine::reshape;
use crate::engine::state::{State, clear_on_panic};
use crate::mail::request::{Header, Origin};
use crate::mail::timers::{Repeat, Timer};
use crate::reflect::handles::Copies;
use crate::save::error::SaveError;
use crate::save::proof::Packed;
use crate::storage::values::Values;
use crate::topics::lifecycle::switching;
use crate::topics::relations::linking::{Made, is_free, link_quietly};
use crate::topics::states::InStates;
use crate::topics::timers::binding::{self, Bindings};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

/// For each type, the values that have been read, with the first to be needed last.
type Read = Map<u32, Values>;

fn next<'a>(read: &'a mut Read, packed: &Packed) -> &'a mut Values {
    read.get_mut(&packed.index).expect("all have been read")
}

impl Parcel {
    /// Builds the entities in `state`, and returns the roots. Nobody hears of it if it is `quiet`.
    pub(in crate::save) fn unpack(
        &self,
        state: &mut State,
        quiet: bool,
    ) -> Result<Vec<Entity>, SaveError> {
        let (copies, mut read) = self.prepare(state)?;
        let outward = self.build(state, &copies, &mut read);
        if !quiet {
            clear_on_panic(state, |state| self.announce(state, &copies, outward));
        }
        Ok(self.roots.iter().map(|&root| copies.entity(root)).collect())
    }

    /// Reserves the new handles, and reads the values with them.
    fn prepare(&self, state: &mut State) -> Result<(Rc<Copies>, Read), SaveError> {
        let mut needed = Map::<u64, usize>::default();
        self.members.iter().for_each(|member| *needed.entry(member.kind).or_default() += 1);
        // A slot can be handed back, but a new page cannot.
        let opens_page =
            needed.iter().any(|(&kind, &count)| state.allocator().free(kind).0 < count);
        let untouched = opens_page.then(|| state.allocator().clone());

        let mut copies = Copies { keeps_others: self.stays, ..Copies::default() };
        for member in &self.members {
            let slot = state.allocator().reserve(member.kind);
            copies.entities.insert(member.entity, state.entities.slots.entity(slot));
        }
        let timers = (state.outbox().timers_set.get() + 1..).map(Timer::outside_pass);
        copies.timers.extend(self.timers.iter().map(|alarm| alarm.timer).zip(timers));
        let copies = Rc::new(copies);
        let read = catch_unwind(AssertUnwindSafe(|| copies.apply(|| self.read(state))));
        match (&read, untouched) {
            (Ok(Ok(_)), _) => {}
            (_, Some(untouched)) => *state.allocator() = untouched,
            (_, None) => {
                copies.entities.values().for_each(|it| state.allocator().release(it.slot()))
            }
        }
        Ok((copies, read.unwrap_or_else(|panic| resume_unwind(panic))?))
    }

    fn read(&self, state: &State) -> Result<Read, SaveError> {
        let parts = self.members.iter().flat_map(|member| &member.parts);
        let rest = self.links.iter().map(|it| &it.1).chain(self.timers.iter().map(|it| &it.event));
        let mut read = Read::default();
        for packed in parts.chain(rest).rev() {
            let entry = state.registry.entry(packed.index);
            let values =
                read.entry(packed.index).or_insert_with(|| Values::new(entry.value_type()));
            packed.unpack(state.registry, values).map_err(|problem| {
                SaveError::invalid(problem)
                    .within(format_args!("`{}` with its new handles", entry.name))
            })?;
            entry.guard.inspect(|guard| (guard.constrain)(values.last_mut()));
        }
        Ok(read)
    }

    /// Returns the new links that lead to other entities.
    fn build(&self, state: &mut State, copies: &Copies, read: &mut Read) -> Vec<Made> {
        for member in &self.members {
            let entity = state.entities.slots.activate(copies.entity(member.entity).slot());
            for part in &member.parts {
                build::store(state, part.index, entity.slot(), next(read, part));
            }
            if let Some(parent) =
                member.parent.map(|it| copies.entity(it)).filter(|&it| state.contains(it))
            {
                state.entities.hierarchy.link(entity, parent);
            }
            match member.is_switched_off {
                true => switching::restore(state, entity),
                false => drop(switching::spread(state, entity)),
            }
            if let Some(states) = &member.states {
                InStates::of_mut(state).insert(entity, states.clone());
            }
        }
        let (mut outward, mut refused) = (Vec::new(), Vec::new());
        for (ends, value) in &self.links {
            let [source, target] = ends.map(|end| copies.entity(end));
            if !is_free(state, value.index, source, target) {
                // A destructor could panic, so the value waits until the world is whole.
                refused.push(Values::new(state.registry.entry(value.index).value_type()));
                refused.last_mut().expect("just pushed").take_last(next(read, value));
                continue;
            }
            state.queue().first_values(value.index).take_last(next(read, value));
            let made = link_quietly(state, value.index, source, target).ok();
            outward
                .extend(made.filter(|_| ends.iter().any(|end| !copies.entities.contains_key(end))));
        }
        for alarm in &self.timers {
            alarm.start(state, copies, next(read, &alarm.event));
        }
        outward
    }

    fn announce(&self, state: &mut State, copies: &Copies, outward: Vec<Made>) {
        for member in &self.members {
            let entity = copies.entity(member.entity);
            announce(state, Happening::Imported, None, entity);
            for part in &member.parts {
                announce(state, Happening::Added, Some(part.index), entity);
            }
        }
        outward.into_iter().for_each(|made| made.announce(state));
    }
}

impl Alarm {
    /// Starts its copy, with the last of `events`.
    fn start(&self, state: &mut State, copies: &Copies, events: &mut Values) {
        let (timer, now) = (state.outbox().next_timer(), state.entities.clock.time);
        let (Header { op, target, origin }, shift) = (self.header, now - self.time);
        let target = target.map(|target| copies.entity(target));
        let origin = Origin { entity: origin.entity.map(|it| copies.entity(it)), ..origin };
        let due = (self.due + shift).max(now.next_up());
        state.timers.start(timer, due, Header { op, target, origin }, events);
        if let Some(repeat) = self.repeat {
            binding::repeat(
                state,
                timer,
                Repeat { start: (repeat.start + shift).min(now), ..repeat },
            );
        }
        if target.is_some_and(|target| !state.entities.is_enabled(target)) {
            state.timers.stop(timer, now);
        }
        for &(entity, part) in &self.owners {
            let entity = copies.entity(entity);
            if state.contains(entity) && reshape::has(state, entity, part) {
                Bindings::of_mut(state).add(entity, part, timer);
            }
        }
    }
}
