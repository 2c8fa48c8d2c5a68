//! `clone` and `clone_from` for worlds.
//!
//! Every struct is taken apart field by field, so that state which is added to one cannot be
//! forgotten here.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use crate::engine::schema::{Schema, TypedState};
use crate::engine::state::State;
use crate::engine::{build, cascade};
use crate::logic::outbox::Outbox;
use crate::storage::entities::Entities;
use crate::storage::mask::slot_at;
use crate::storage::slots::Slots;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

pub fn clone<W: Schema>(source: &W) -> W {
    W::__wrap(TypedState::new(clone_state(&source.__state().state)))
}

pub fn clone_from<W: Schema>(world: &mut W, source: &W) {
    overwrite(&mut world.__state_mut().state, &source.__state().state);
}

pub(crate) fn clone_state(source: &State) -> State {
    let mut state = like(source);
    transient_types(source).for_each(|index| build::start(&mut state, index));
    copy(&mut state, source);
    state
}

pub(crate) fn overwrite(state: &mut State, source: &State) {
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| copy(state, source))) {
        // A destructor may panic too. Each try drops at least that value.
        while catch_unwind(AssertUnwindSafe(|| vacate(state))).is_err() {}
        resume_unwind(panic);
    }
}

/// An empty world with the content of `source`, and all that affects only its speed.
pub(crate) fn like(source: &State) -> State {
    let mut state = State::empty(source.registry);
    state.entities.isa = source.entities.isa;
    state.is_hooked = source.is_hooked;
    state.scheduler.share_threads(&source.scheduler);
    share_content(&mut state, source);
    state
}

fn share_content(state: &mut State, source: &State) {
    let (into, from) = (&mut state.entities.extension_data, &source.entities.extension_data);
    source.registry.extensions().for_each(|extension| extension.share_content(into, from));
}

pub(crate) fn transient_types(state: &State) -> impl DoubleEndedIterator<Item = u32> + use<> {
    let registry = state.registry;
    let count = if registry.any_transient { registry.entries.len() as u32 } else { 0 };
    (0..count).filter(|&index| registry.is_transient(index))
}

fn copy(state: &mut State, source: &State) {
    let State {
        registry,
        columns,
        entities,
        outbox: _,
        timers,
        outputs,
        chain,
        scheduler,
        dropped,
        despawns: _,
        is_hooked,
        observer: _,
    } = source;
    let Entities { slots, hierarchy, off: _, clock, isa: _, extension_data: _ } = entities;
    let kept = |index| !registry.is_transient(index);
    drop_transient_except_on(state, slots);

    share_content(state, source);
    state.entities.slots.copy(slots);
    state.entities.hierarchy.links.copy(&hierarchy.links);
    state.entities.clock = *clock;
    state.scheduler.repeats.clone_from(&scheduler.repeats);
    state.chain.limits = chain.limits;
    if state.dropped.keys().eq(dropped.keys()) {
        state
            .dropped
            .values_mut()
            .zip(dropped.values())
            .for_each(|(into, from)| into.clone_from(from));
    } else {
        state.dropped.clone_from(dropped);
    }
    copy_outbox(state.outbox(), &source.lock_outbox(), kept);
    state.timers.copy(timers, kept);

    for (index, column) in (0..).zip(columns) {
        if kept(index) {
            state.columns[index as usize].copy(column);
        } else {
            state.columns[index as usize].tidy();
        }
        // A column that was not overwritten whole may have blocks where the source has none.
        if !state.presence(index).pages().iter().eq(column.presence().pages()) {
            note_blocks(state, index);
        }
    }
    for &index in registry.outputs.iter().filter(|&&index| kept(index)) {
        state.outputs[index as usize].copy(&outputs[index as usize]);
    }
    drop_transient_without_requirements(state);
    state.is_hooked |= is_hooked;
    state.each_extension(|it, state| it.copy_state(state, source));
}

fn copy_outbox(outbox: &mut Outbox, source: &Outbox, kept: impl Fn(u32) -> bool) {
    let Outbox { queue, allocator, rolls, timers_set, undefined: _, spare: _, senders: _ } = source;
    outbox.allocator.get_mut().copy(&allocator.borrow());
    outbox.rolls.get_mut().copy(&rolls.borrow());
    outbox.timers_set.set(timers_set.get());
    outbox.queue.get_mut().copy(&queue.borrow(), kept);
}

/// Records each page on which the column `index` has a block.
fn note_blocks(state: &mut State, index: u32) {
    if state.registry.entry(index).sort.is_component() {
        for &page in state.columns[index as usize].presence().pages() {
            state.entities.slots.note_type(slot_at(page, 0), index);
        }
    }
}

/// Drops the values of the type `index` whose slots `doomed` picks.
fn discard_where(state: &mut State, index: u32, doomed: impl Fn(&State, u32) -> bool) {
    if !state.registry.entry(index).sort.is_component() {
        return;
    }
    for at in 0..state.presence(index).pages().len() {
        let presence = state.presence(index);
        let page = presence.pages()[at];
        for slot in presence.mask(page).places().map(|place| slot_at(page, place)) {
            if doomed(state, slot) {
                state.columns[index as usize].discard(slot);
            }
        }
    }
}

/// Drops the transient values whose entities are not among `slots`.
fn drop_transient_except_on(state: &mut State, slots: &Slots) {
    for index in transient_types(state).rev() {
        discard_where(state, index, |state, slot| {
            !slots.contains(state.entities.slots.entity(slot))
        });
    }
}

fn drop_transient_without_requirements(state: &mut State) {
    for index in transient_types(state) {
        let requires = &state.registry.entry(index).requires;
        discard_where(state, index, |state, slot| {
            requires.iter().any(|&attribute| !state.presence(attribute).has(slot))
        });
    }
}

/// Makes a world that was partly overwritten whole again: it keeps its resources and Systems, and
/// loses every entity, request and timer.
#[cold]
fn vacate(state: &mut State) {
    cascade::drop_all_requests(state);
    state.timers.clear();
    state.each_extension(|it, state| it.clear_state(state));
    for index in (0..state.registry.entries.len() as u32).rev() {
        discard_where(state, index, |_, _| true);
        note_blocks(state, index);
    }
    state.entities.hierarchy.links.clear();
    for entity in state.entities.slots.living().collect::<Vec<_>>() {
        build::free_slot(state, entity);
    }
}
