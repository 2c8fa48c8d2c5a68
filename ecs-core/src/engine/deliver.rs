//! Carrying an event to its interceptors and handlers.
//!
//! An event stays in the queue, as the first value of its type, until all have heard it.
#![allow(unsafe_code)]

use super::access::Env;
use super::cascade::{self, Outcome};
use super::hooks::EventHook;
use super::observer::{self, Activity, Heading};
use super::participant::Listener;
use super::registry::Registry;
use super::state::{State, unpoisoned};
use super::turn::Heard;
use crate::base::entity::Entity;
use crate::logic::builtin::{Attached, DetachReason, Detached};
use crate::mail::request::{Header, Op};
use crate::storage::column::UntypedColumn;
use crate::storage::entities::Entities;
use crate::storage::value::ValueType;
use smallvec::SmallVec;
use std::{ptr, slice};

/// Targets are usually scattered, so a run of events loads their values early, this many at a time.
const STRETCH: usize = 16;

/// Past this many columns, most are probably not those of the target.
const MOST_PREFETCHED: usize = 6;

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
    /// The same list, if all in it are compiled and without chores, and the event is no output.
    plain: Option<Box<[Listener]>>,
    /// The first few columns whose values they are likely to need.
    prefetched: Vec<u32>,
}

impl Subscribers {
    pub(super) fn new(op: Op) -> Self {
        Self { op, list: Vec::new(), is_output: false, plain: None, prefetched: Vec::new() }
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
        let plain = |subscriber: &Subscriber| match &subscriber.call {
            Call::Compiled(listener) if !listener.has_chores() => Some(listener.clone()),
            _ => None,
        };
        self.plain = self.list.iter().map(plain).collect::<Option<_>>().filter(|_| !self.is_output);
        for &index in self.plain.iter().flatten().flat_map(Listener::columns) {
            if types[index as usize].lies_in_cells() && !self.prefetched.contains(&index) {
                self.prefetched.push(index);
            }
        }
        self.prefetched.truncate(MOST_PREFETCHED);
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
        observer::enter(state, Activity::Handler(subscriber.index));
        let heard = match &subscriber.call {
            Call::Compiled(listener) => {
                let event = state.queue().first_event_ptr(op);
                // SAFETY: the listener is of this world and of the channel of `op`.
                unsafe { listener.call(state, event, target) }
            }
            Call::Hook(hook) => hook(state, target),
        };
        observer::leave(state, heard.calls);
        calls += heard.calls;
        if heard.cancelled {
            return Heard { calls, cancelled: true };
        }
    }
    Heard { calls, cancelled: false }
}

/// Gives the first event of `op` to all who hear it, the host last. Returns the number of calls.
#[inline(always)]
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

/// Carries out the first request, an event of `op` whose target is enabled, and perhaps like ones after
/// it. The outcome is that of the request that made the fresh ones, if there are any.
#[inline]
pub(super) fn deliver(state: &mut State, op: Op, is_local: bool) -> Outcome {
    let is_plain = || state.registry.subscribers(op).plain.is_some();
    if is_local && is_plain() && !super::trace::enabled() && state.observer.is_none() {
        // Setting a run up costs about what two events do.
        match state.queue().committed().last_chunk::<4>() {
            Some(next) if next.iter().fold(true, |all, it| all & (it.op == op)) => {
                return deliver_run(state, op);
            }
            Some(_) => return deliver_mixed(state),
            None => {}
        }
    }
    let header = state.queue().pop_header();
    let calls = publish(state, op, header.target);
    Outcome { header, calls: if is_local { 0 } else { calls } }
}

/// Gives `event` to those of the `listeners` that `target` has, until one cancels it.
///
/// # Safety
/// They are the plain ones of the event's channel in the world of `env`. Nothing else uses its columns
/// or the event meanwhile.
#[inline(always)]
unsafe fn call_plain(listeners: &[Listener], env: &Env<'_>, event: *mut u8, target: Entity) {
    // SAFETY: the caller's promise, and plain listeners have no chores.
    let call = |listener: &Listener| unsafe { listener.call_in(env, event, Some(target)) };
    let near = env.entities.slots.signature_near(target.slot());
    for listener in listeners {
        if (listeners.len() == 1 || listener.may_hear(near)) && call(listener).cancelled {
            return;
        }
    }
}

/// Delivers local events with plain subscribers, of which the first request is one, for as long as they
/// come first, or for a stretch at most, after which a run may have begun.
#[inline(never)]
fn deliver_mixed(state: &mut State) -> Outcome {
    let (registry, mut last) = (state.registry, None);
    for _ in 0..STRETCH {
        // This goes by the queue, since what a handler requests may end the loop at each event.
        if state.queue().committed().len().is_multiple_of(STRETCH) {
            prefetch_mixed_targets(state);
        }
        let env = state.env();
        let mut queue = env.outbox.queue.borrow_mut();
        let Some(&header) = queue.peek(0).filter(|it| it.op.is_event()) else { break };
        let Some(listeners) = &registry.subscribers(header.op).plain else { break };
        let Some(target) = header.target.filter(|&it| env.entities.is_enabled(it)) else { break };
        queue.pop_header();
        let event = queue.first_event_ptr(header.op);
        drop(queue);
        // SAFETY: they are the plain ones of the event in this world. `state` is borrowed exclusively, and
        // making requests leaves committed values alone.
        unsafe { call_plain(listeners, &env, event, target) };
        state.queue().drop_first_event(header.op);
        last = Some(header);
        if state.queue().fresh() != 0
            && let Some(outcome) = cascade::follow_up(state, &header, None)
        {
            return outcome;
        }
    }
    Outcome { header: last.expect("the caller has checked the first"), calls: 0 }
}

/// Delivers local events of `op`, whose subscribers are plain, for as long as they come first.
#[inline(never)]
fn deliver_run(state: &mut State, op: Op) -> Outcome {
    let subscribers = state.registry.subscribers(op);
    let listeners = subscribers.plain.as_ref().expect("the caller has checked");
    // How many of the first requests have had their targets prefetched, or come too soon for that.
    let (mut ahead, mut last) = (1, None);
    loop {
        if ahead < STRETCH {
            prefetch_targets(state, op, &subscribers.prefetched, ahead);
            ahead += STRETCH;
        }
        // The common case gets a copy without the loop over listeners.
        let (done, relayed) = match &**listeners {
            [sole] => deliver_stretch(state, op, slice::from_ref(sole)),
            all => deliver_stretch(state, op, all),
        };
        let Some(header) = state.queue().drop_events(op, done) else {
            return Outcome { header: last.expect("an event comes with its values"), calls: 0 };
        };
        (last, ahead) = (Some(header), ahead - done);
        if state.queue().fresh() != 0
            && let Some(outcome) = cascade::follow_up(state, &header, relayed)
        {
            return outcome;
        }
    }
}

/// Starts to load `columns` for the targets of a stretch of requests that has `ahead` before it, if
/// the run of `op` seems to reach its end.
#[inline(always)]
fn prefetch_targets(state: &mut State, op: Op, columns: &[u32], ahead: usize) {
    let committed = unpoisoned(state.outbox.get_mut()).queue.get_mut().committed();
    let end = committed.len().saturating_sub(ahead);
    let stretch = committed[..end].last_chunk::<STRETCH>();
    let Some(stretch) = stretch.filter(|it| it[0].op == op && it[1].op == op) else { return };
    prefetch(&state.entities, &state.columns, stretch, columns);
}

/// As `prefetch_targets`, for the stretch after the first, whatever its events. Each target gets the
/// columns of the last few, since a loop that depends on its own event would be mispredicted.
#[inline(always)]
fn prefetch_mixed_targets(state: &mut State) {
    let committed = unpoisoned(state.outbox.get_mut()).queue.get_mut().committed();
    let Some((stretch, _)) =
        committed.last_chunk::<{ 2 * STRETCH }>().and_then(|it| it.split_first_chunk())
    else {
        return;
    };
    let mut columns = SmallVec::<[u32; 16]>::new();
    for header in stretch.iter().take(3).filter(|it| it.op.is_event()) {
        for index in &state.registry.subscribers(header.op).prefetched {
            if !columns.contains(index) {
                columns.push(*index);
            }
        }
    }
    prefetch(&state.entities, &state.columns, stretch, &columns);
}

#[inline(always)]
fn prefetch(
    entities: &Entities,
    all: &[UntypedColumn],
    stretch: &[Header; STRETCH],
    columns: &[u32],
) {
    let slots = stretch.each_ref().map(|header| header.target.map_or(0, Entity::slot));
    slots.iter().rev().for_each(|&slot| entities.slots.prefetch(slot));
    for &index in columns {
        let column = &all[index as usize];
        slots.iter().rev().for_each(|&slot| column.prefetch(slot));
    }
}

/// Calls `listeners` with the first requests while they are events of `op` for the enabled, until a call
/// leaves a fresh request. Returns how many it took, which are still in the queue, and the event that
/// it relayed if that is what made the fresh ones.
#[inline(always)]
fn deliver_stretch(state: &mut State, op: Op, listeners: &[Listener]) -> (usize, Option<Header>) {
    let (registry, is_root) = (state.registry, state.chain.is_at_root());
    let queue = state.queue();
    let (headers, mut values) = (ptr::from_ref(queue.committed()), queue.event_cursor(op));
    // A value that has a destructor is dropped before anything else happens.
    let (most, may_relay) = if values.have_destructor() { (1, false) } else { (STRETCH, is_root) };
    let (env, mut done) = (state.env(), 0);
    // SAFETY: calls only make requests, and `relay` takes a fresh one. The committed ones stay.
    for header in unsafe { &*headers }.iter().rev().take(most.min(values.steps())) {
        let is_due = |target: &Entity| header.op == op && env.entities.is_enabled(*target);
        let Some(target) = header.target.filter(is_due) else { break };
        // SAFETY: they are the plain ones of `op` in this world. `state` is borrowed exclusively, and
        // nothing moves or touches the committed values of `op`.
        unsafe { call_plain(listeners, &env, values.next(), target) };
        done += 1;
        if env.outbox.queue.borrow().fresh() == 0 {
            continue;
        }
        // SAFETY: `env` is of the world of `registry`, and `state` is borrowed exclusively.
        let relayed = may_relay.then(|| unsafe { relay(&env, registry, op.subject()) }).flatten();
        if env.outbox.queue.borrow().fresh() != 0 {
            return (done, relayed);
        }
    }
    (done, None)
}

/// Delivers the fresh request, and returns it, if there is just one, and that is a local event for an
/// enabled entity whose subscribers are plain and whose type is not `busy`.
///
/// # Safety
/// `env` is of a world of `registry`, and nothing else uses its columns meanwhile.
#[inline(always)]
unsafe fn relay(env: &Env<'_>, registry: &Registry, busy: u32) -> Option<Header> {
    let mut queue = env.outbox.queue.borrow_mut();
    let header = queue.lone_fresh().filter(|it| it.op.is_event() && it.op.subject() != busy)?;
    let target = header.target.filter(|&target| env.entities.is_enabled(target))?;
    let listeners = registry.subscribers(header.op).plain.as_ref()?;
    let event = queue.take_lone_event(header.op);
    drop(queue);
    // SAFETY: the caller's promise, and as in `deliver_stretch`.
    unsafe { call_plain(listeners, env, event, target) };
    env.outbox.queue.borrow_mut().drop_first_event(header.op);
    Some(header)
}

/// Who hears the built-in event `E` for one type.
pub(crate) enum Lifecycle<E> {
    /// Its channel is that of `E`.
    Compiled(Listener),
    Hook(fn(&mut State, &E, Entity)),
}

impl<E> Lifecycle<E> {
    /// # Safety
    /// `state` is of the world whose registry holds this.
    #[inline]
    unsafe fn call(&self, state: &mut State, mut event: E, entity: Entity, turn: Activity<'_>) {
        observer::enter(state, turn);
        let calls = match self {
            Self::Compiled(listener) => {
                // SAFETY: the listener is of this world, and of the channel of `E`.
                unsafe { listener.call(state, (&raw mut event).cast(), Some(entity)).calls }
            }
            Self::Hook(hook) => {
                hook(state, &event, entity);
                0
            }
        };
        observer::leave(state, calls);
    }
}

/// Tells the type `index`, if `entity` has it, that it has arrived.
#[inline]
pub(crate) fn notify_attached(state: &mut State, index: u32, entity: Entity) {
    if let Some(attached) = &state.registry.entry(index).attached {
        let turn = Activity::Notice(index, Heading::Attached);
        // SAFETY: it is from the registry of `state`.
        unsafe { attached.call(state, Attached, entity, turn) };
    }
}

/// Tells the type `index`, if `entity` has it, that it is leaving.
#[inline]
pub(super) fn notify_detached(state: &mut State, index: u32, entity: Entity, reason: DetachReason) {
    if let Some(detached) = &state.registry.entry(index).detached {
        let turn = Activity::Notice(index, Heading::Detached);
        // SAFETY: it is from the registry of `state`.
        unsafe { detached.call(state, Detached { reason }, entity, turn) };
    }
}
