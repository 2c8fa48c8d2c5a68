//! `clone` and `clone_from` for worlds.
//!
//! Every struct is taken apart field by field, so that state which is added to one cannot be
//! forgotten here.

use super::{Ask, Persist, is_transient};
use crate::run::mail::{Desk, Fifo, Lane, Mail};
use crate::run::request::{Action, Op, Request};
use crate::storage::mask::slot_at;
use crate::storage::slots::Slots;
use crate::world::registry::LaneOp;
use crate::world::schema::{Columns, Lanes, Listed, Schema, Table, column, column_mut};
use crate::world::state::{Scene, State, unpoisoned};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

type CopyFn<W> = fn(&mut State<W>, &<W as Table>::Fields<Columns>, &<W as Table>::Fields<Lanes>);

/// Copies one type's column and lane.
pub struct Copier<W: Schema>(CopyFn<W>);
crate::tuples::copy!([W: Schema] Copier<W>);

impl<W: Schema> Copier<W> {
    /// The faster of the ways that a type has.
    pub const fn pick(copied: Option<Self>, cloned: Option<Self>) -> Option<Self> {
        if copied.is_some() { copied } else { cloned }
    }
}

/// The answers for a type that is not `Copy`, or not `Clone`.
pub trait NoCopier<W: Schema> {
    const COPIED: Option<Copier<W>> = None;
    const CLONED: Option<Copier<W>> = None;
}

impl<W: Schema, T> NoCopier<W> for Ask<W, T> {}

impl<W: Schema, T: Listed<W> + Copy> Ask<W, T> {
    pub const COPIED: Option<Copier<W>> = Some(Copier(|state, columns, lanes| {
        column_mut::<W, T>(&mut state.columns).copy_from(column::<W, T>(columns));
        clone_lane::<W, T>(state, lanes);
    }));
}

impl<W: Schema, T: Listed<W> + Clone> Ask<W, T> {
    pub const CLONED: Option<Copier<W>> = Some(Copier(|state, columns, lanes| {
        column_mut::<W, T>(&mut state.columns).clone_values_from(column::<W, T>(columns));
        clone_lane::<W, T>(state, lanes);
    }));
}

fn clone_lane<W: Schema, T: Listed<W> + Clone>(state: &mut State<W>, lanes: &W::Fields<Lanes>) {
    let Lane { queue, kept, parked, vacant } = T::field::<Lanes>(lanes);
    let lane = T::field_mut::<Lanes>(&mut state.mail().lanes);
    Fifo::copy(lane.queue.get_mut(), &queue.borrow());
    if const { crate::run::deliver::is_event::<T>() } {
        // If a clone panics, no place that is listed as vacant may be missing or taken.
        lane.vacant.clear();
        lane.kept.clone_from(kept);
        lane.parked.clone_from(parked);
        lane.vacant.clone_from(vacant);
    }
}

/// Implemented for a world that derives `Clone`.
pub trait Snapshot: Persist {
    /// By index. Only a transient type may have none.
    const COPIERS: &'static [Option<Copier<Self>>];
}

pub fn clone<W: Snapshot>(source: &W) -> W {
    let mut state = State::<W>::empty();
    state.take_settings(source.__state());
    state.start_transient();
    state.copy(source.__state());
    W::__wrap(state)
}

pub fn clone_from<W: Snapshot>(world: &mut W, source: &W) {
    let state = world.__state_mut();
    if let Err(panic) = catch_unwind(AssertUnwindSafe(|| state.copy(source.__state()))) {
        // A destructor may panic too. Each try drops at least that value.
        while catch_unwind(AssertUnwindSafe(|| state.vacate())).is_err() {}
        resume_unwind(panic);
    }
}

impl<W: Persist> State<W> {
    /// Takes over what affects only the speed of `source`, and its compiled scripts.
    pub(crate) fn take_settings(&mut self, source: &Self) {
        self.scene.isa = source.scene.isa;
        #[cfg(feature = "scripts")]
        self.scripts.follow(&source.scripts);
        #[cfg(feature = "parallel")]
        self.threads.share_with(&source.threads);
    }

    /// Gives the transient resources and Systems their initial values.
    pub(crate) fn start_transient(&mut self) {
        let registry = self.registry;
        let starts = W::TRANSIENT.iter().filter_map(|&index| registry.entry(index).start);
        starts.for_each(|start| start(self));
    }
}

impl<W: Snapshot> State<W> {
    fn copy(&mut self, source: &Self) {
        let State {
            registry: _,
            columns,
            scene,
            mail,
            timers,
            repeats,
            limits,
            dropped,
            #[cfg(feature = "scripts")]
            scripts,
            frames: _,
            budget: _,
            family: _,
            runaway: _,
            #[cfg(feature = "parallel")]
                threads: _,
        } = source;
        let Scene { slots, hierarchy, clock, isa: _, name_keys: _ } = scene;
        self.drop_transient_except_on(slots);

        let mail = unpoisoned(mail.lock());
        let Mail { desk, lanes, .. } = &**mail;
        #[cfg(feature = "definitions")]
        self.mail().shelf.clone_from(&mail.shelf);
        self.desk().copy(desk);
        self.scene.slots.copy(slots);
        self.scene.hierarchy.links.copy_from(&hierarchy.links);
        self.scene.clock = *clock;
        self.repeats.clone_from(repeats);
        self.limits = *limits;
        #[cfg(feature = "scripts")]
        self.scripts.follow(scripts);
        if self.dropped.keys().eq(dropped.keys()) {
            self.dropped.values_mut().zip(dropped.values()).for_each(|(into, from)| *into = *from);
        } else {
            self.dropped.clone_from(dropped);
        }
        self.timers.copy(timers);

        for (index, copier) in (0..).zip(W::COPIERS) {
            if let (Some(Copier(copy)), false) = (copier, is_transient::<W>(index)) {
                copy(self, columns, lanes);
            }
            // A column that was not overwritten whole may have blocks where the source has none.
            if self.presence(index).pages() != source.presence(index).pages() {
                self.note_blocks(index);
            }
        }
        if !W::TRANSIENT.is_empty() {
            self.drop_transient_requests();
            self.drop_transient_without_requirements();
        }
    }

    /// Records each page on which the column `index` has a block.
    fn note_blocks(&mut self, index: u32) {
        if !self.registry.entry(index).sort.is_single() {
            for at in 0..self.presence(index).pages().len() {
                let page = self.presence(index).pages()[at];
                self.scene.slots.note_type(slot_at(page, 0), index);
            }
        }
    }

    fn transient_indices(&self) -> impl DoubleEndedIterator<Item = u32> + use<W> {
        let count = if W::TRANSIENT.is_empty() { 0 } else { self.registry.entries.len() as u32 };
        (0..count).filter(|&index| is_transient::<W>(index))
    }

    /// Drops the values of the type `index` whose slots `doomed` picks.
    fn discard_where(&mut self, index: u32, doomed: impl Fn(&Self, u32) -> bool) {
        let entry = self.registry.entry(index);
        if entry.sort.is_single() {
            return;
        }
        for at in 0..self.presence(index).pages().len() {
            let presence = self.presence(index);
            let page = presence.pages()[at];
            for slot in presence.mask(page).places().map(|place| slot_at(page, place)) {
                if doomed(self, slot) {
                    self.discard(index, slot);
                }
            }
        }
    }

    /// Drops the transient values that wait in the mail, or whose entities are not among `slots`.
    fn drop_transient_except_on(&mut self, slots: &Slots) {
        for index in self.transient_indices().rev() {
            self.discard_where(index, |state, slot| {
                !slots.contains(state.scene.slots.entity(slot))
            });
            (self.registry.entry(index).lane)(&mut self.mail().lanes, LaneOp::Clear);
        }
        if !W::TRANSIENT.is_empty() {
            self.drop_transient_timers(true);
        }
    }

    /// Cancels the timers of transient events, whose values this world holds if `parked`.
    fn drop_transient_timers(&mut self, parked: bool) {
        let running = self.timers.running.iter();
        let doomed = running.filter(|(_, timer)| is_transient::<W>(timer.request.op.subject()));
        for timer in doomed.map(|(&timer, _)| timer).collect::<Vec<_>>() {
            if let Some(running) = self.timers.cancel(timer).filter(|_| parked) {
                let lane = self.registry.entry(running.request.op.subject()).lane;
                lane(&mut self.mail().lanes, LaneOp::Unpark(running.place));
                lane(&mut self.mail().lanes, LaneOp::DropFirst);
            }
        }
    }

    /// Takes out of a freshly copied desk all that refers to values which were not copied.
    fn drop_transient_requests(&mut self) {
        self.drop_transient_timers(false);
        let desk = self.desk();
        desk.touched.get_mut().retain(|&index| !is_transient::<W>(index));
        let (requests, words) = (desk.requests.get_mut(), desk.words.get_mut());
        // Between calls everything that waits is fresh, and pushing makes it so again.
        requests.commit();
        words.commit();
        for _ in 0..requests.len() {
            let request = requests.pop();
            let (action, (operands, values)) = (request.op.action(), request.op.operands());
            let has_parts = matches!(action, Action::Spawn | Action::Apply);
            let goes = values != 0 && is_transient::<W>(request.op.subject());
            let mut kept = 0;
            for _ in 0..operands {
                let word = words.pop();
                if !(goes || has_parts && is_transient::<W>(word as u32)) {
                    words.push(word);
                    kept += 1;
                }
            }
            if !goes {
                let op = if has_parts { Op::new(action, kept) } else { request.op };
                requests.push(Request { op, ..request });
            }
        }
    }

    fn drop_transient_without_requirements(&mut self) {
        for index in self.transient_indices() {
            let requires = &self.registry.entry(index).requires;
            self.discard_where(index, |state, slot| {
                let entity = state.scene.slots.entity(slot);
                requires.iter().any(|&attribute| !state.has(attribute, entity))
            });
        }
    }

    /// Makes a world that was partly overwritten whole again: it keeps its resources and Systems,
    /// and loses every entity, request and timer.
    #[cold]
    fn vacate(&mut self) {
        self.clear_mail();
        self.timers = Default::default();
        for index in (0..self.registry.entries.len() as u32).rev() {
            self.discard_where(index, |_, _| true);
            self.note_blocks(index);
        }
        self.scene.hierarchy.links.clear();
        for page in 0..self.scene.slots.generations.len() as u32 {
            for place in self.scene.slots.alive(page).places() {
                self.free_slot(self.scene.slots.entity(slot_at(page, place)));
            }
        }
    }
}

impl Desk {
    fn copy(&mut self, source: &Self) {
        let Self { requests, words, touched, allocator, rolls, timers_set } = source;
        Fifo::copy(self.requests.get_mut(), &requests.borrow());
        Fifo::copy(self.words.get_mut(), &words.borrow());
        self.touched.get_mut().clone_from(&touched.borrow());
        self.allocator.get_mut().copy(&allocator.borrow());
        self.rolls.get_mut().clone_from(&rolls.borrow());
        self.timers_set.set(timers_set.get());
    }
}

impl Slots {
    fn copy(&mut self, source: &Self) {
        let Self { generations, types, len } = source;
        self.generations.clone_from(generations);
        self.types.resize_with(types.len(), Default::default);
        for (into, from) in self.types.iter_mut().zip(types) {
            if into != from {
                into.clear();
                into.extend_from_slice(from);
            }
        }
        self.len = *len;
    }
}
