//! Carrying an event to its interceptors and handlers.
//!
//! An event stays in the queue, as the first value of its type, until all have heard it.
#![allow(unsafe_code)]

use super::cascade::{self, Outcome};
use super::hooks::EventHook;
use super::participant::Listener;
use super::state::{State, unpoisoned};
use super::turn::Heard;
use crate::base::entity::Entity;
use crate::logic::builtin::{Attached, DetachReason, Detached};
use crate::mail::request::Op;
use crate::storage::value::ValueType;

/// Targets are usually scattered, so a run of events loads their values this many events early.
const LOOK_AHEAD: usize = 6;

pub(crate) enum Call {
    /// Its channel is that of the list that it is in.
    Compiled(Listener),
    Hook(EventHook),
}

struct Subscriber {
    index: u32,
    intercepts: bool,
    call: Call,
}

/// Those who hear one type of event.
pub(crate) struct Subscribers {
    op: Op,
    /// The interceptors, then the handlers, each by index.
    list: Vec<Subscriber>,
    pub(crate) is_output: bool,
    /// The columns whose values a sole subscriber is likely to need.
    prefetched: Vec<u32>,
}

impl Subscribers {
    pub(super) fn new(op: Op) -> Self {
        Self { op, list: Vec::new(), is_output: false, prefetched: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn op(&self) -> Op {
        self.op
    }

    pub(super) fn add(&mut self, index: u32, intercepts: bool, call: Call) {
        let at = self.list.partition_point(|it| (!it.intercepts, it.index) <= (!intercepts, index));
        self.list.insert(at, Subscriber { index, intercepts, call });
    }

    pub(super) fn finish(&mut self, types: &[&ValueType]) {
        let columns = self.sole().map_or(&[][..], Listener::columns).iter().copied();
        self.prefetched = columns.filter(|&index| types[index as usize].lies_in_cells()).collect();
    }

    /// The handler, if one compiled type hears the event and nobody else does.
    #[inline]
    fn sole(&self) -> Option<&Listener> {
        match &*self.list {
            [Subscriber { intercepts: false, call: Call::Compiled(it), .. }] if !self.is_output => {
                Some(it)
            }
            _ => None,
        }
    }
}

/// Gives the first event of `op` to the subscribers that `only` accepts, and leaves it in the queue.
#[inline(always)]
pub(crate) fn call_subscribers(
    state: &mut State,
    op: Op,
    target: Option<Entity>,
    only: impl Fn(u32) -> bool,
) -> Heard {
    let (registry, mut calls) = (state.registry, 0);
    for subscriber in registry.subscribers(op).list.iter().filter(|it| only(it.index)) {
        let heard = match &subscriber.call {
            Call::Compiled(listener) => {
                let event = state.queue().first_event_ptr(op);
                // SAFETY: the listener is of this world and of the channel of `op`.
                unsafe { listener.call(state, event, target) }
            }
            Call::Hook(hook) => hook(state, target),
        };
        calls += heard.calls;
        if heard.cancelled {
            return Heard { calls, cancelled: true };
        }
    }
    Heard { calls, cancelled: false }
}

/// Gives the first event of `op` to all who hear it, the host last. Returns the number of calls.
#[inline]
pub(super) fn publish(state: &mut State, op: Op, target: Option<Entity>) -> u64 {
    let heard = call_subscribers(state, op, target, |_| true);
    let queue = unpoisoned(state.outbox.get_mut()).queue.get_mut();
    if state.registry.subscribers(op).is_output && !heard.cancelled {
        state.outputs[op.subject() as usize].keep(target, queue.first_values(op.subject()));
    } else {
        queue.drop_first_event(op);
    }
    heard.calls
}

/// Carries out the first request, an event of `op` whose target is alive, and perhaps like ones after
/// it. The outcome is that of the request that made the fresh ones, if there are any.
#[inline]
pub(super) fn deliver(state: &mut State, op: Op, is_local: bool) -> Outcome {
    if is_local && state.registry.subscribers(op).sole().is_some() && !super::trace::enabled() {
        return deliver_run(state, op);
    }
    let header = state.queue().pop_event();
    let calls = publish(state, op, header.target);
    Outcome { header, calls: if is_local { 0 } else { calls } }
}

/// Delivers local events of `op`, which has a sole subscriber, for as long as they come first.
#[inline(never)]
fn deliver_run(state: &mut State, op: Op) -> Outcome {
    let subscribers = state.registry.subscribers(op);
    let listener = subscribers.sole().expect("the caller has checked");
    loop {
        let queue = state.queue();
        let (header, event) = (queue.pop_event(), queue.first_event_ptr(op));
        if let Some(later) = queue.peek(LOOK_AHEAD).and_then(|later| later.target) {
            state.entities.slots.prefetch(later.slot());
            for &index in &subscribers.prefetched {
                state.columns[index as usize].prefetch(later.slot());
            }
        }
        // SAFETY: the listener is of this world and of the channel of `op`.
        unsafe { listener.call(state, event, header.target) };
        state.queue().drop_first_event(op);
        // The braces make a copy here, which keeps `header` in registers on the usual way.
        if state.queue().fresh() != 0
            && let Some(outcome) = cascade::follow_up(state, &{ header })
        {
            return outcome;
        }
        let next = state.queue().peek(0).filter(|next| next.op == op).and_then(|next| next.target);
        if !next.is_some_and(|target| state.contains(target)) {
            return Outcome { header, calls: 0 };
        }
    }
}

/// Who hears the built-in event `E` for one type.
pub(crate) enum Lifecycle<E> {
    /// Its channel is that of `E`.
    Compiled(Listener),
    Hook(fn(&mut State, &E, Entity)),
}

impl<E> Lifecycle<E> {
    /// `state` is of the world whose registry holds this.
    #[inline]
    fn call(&self, state: &mut State, mut event: E, entity: Entity) {
        match self {
            Self::Compiled(listener) => {
                // SAFETY: the listener is of this world, and of the channel of `E`.
                unsafe { listener.call(state, (&raw mut event).cast(), Some(entity)) };
            }
            Self::Hook(hook) => hook(state, &event, entity),
        }
    }
}

/// Tells the type `index`, if `entity` has it, that it has arrived.
#[inline]
pub(crate) fn notify_attached(state: &mut State, index: u32, entity: Entity) {
    if let Some(attached) = &state.registry.entry(index).attached {
        attached.call(state, Attached, entity);
    }
}

/// Tells the type `index`, if `entity` has it, that it is leaving.
#[inline]
pub(super) fn notify_detached(state: &mut State, index: u32, entity: Entity, reason: DetachReason) {
    if let Some(detached) = &state.registry.entry(index).detached {
        detached.call(state, Detached { reason }, entity);
    }
}
