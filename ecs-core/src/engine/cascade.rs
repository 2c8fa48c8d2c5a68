//! Carrying out the waiting requests, depth first and within limits.

use super::last_change::{self, Writes};
use super::limits::{self, Budget, Limits};
use super::loops::Loops;
use super::observer::{self, Activity};
use super::registry::Entry;
use super::state::{State, unpoisoned};
use super::{build, deliver, despawn, drops, trace};
use crate::base::dropped::Refusal;
use crate::base::entity::Entity;
use crate::base::error::Runaway;
use crate::base::facts::Sort;
use crate::mail::queue::RequestQueue;
use crate::mail::request::{Action, Header, Op, Origin, Parts, Request, Task};
use crate::mail::terms::Terms;
use crate::mail::timers::Timer;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The root request that is being carried out, and its descendants. Apart from the limits, it means
/// nothing between a world's calls.
#[derive(Default)]
pub(crate) struct Chain {
    pub(crate) limits: Limits,
    pub(super) frames: Vec<Frame>,
    pub(super) budget: Budget,
    /// The first chain that was cut in this call.
    pub(super) runaway: Option<Box<Runaway>>,
    /// How many calls have begun, and whether the last is still running.
    calls: (u64, bool),
    pub(super) loops: Loops,
    pub(super) writes: Writes,
    /// Room for the parts of one spawn.
    parts: Vec<u32>,
    /// While a tick carries out what was waiting for it, the time before that tick.
    pub(super) waited_since: Option<f64>,
    /// Whether a schedule is running, whose steps have spans in a trace.
    pub(super) is_in_step: bool,
}

impl Chain {
    /// Whether the request that is being carried out is a root, and may have a child.
    #[inline(always)]
    pub(super) fn is_at_root(&self) -> bool {
        self.frames.is_empty() && self.limits.depth != 0
    }

    #[inline]
    pub(super) fn begin(&mut self) {
        self.calls = (self.calls.0 + 1, true);
    }

    /// What tells the running `tick`, `flush` or `run` from the earlier ones.
    #[inline]
    pub(crate) fn call(&self) -> Option<u64> {
        self.calls.1.then_some(self.calls.0)
    }

    /// Ends a call. Returns the first chain that was cut in it.
    #[inline]
    pub(super) fn finish(&mut self) -> Option<Box<Runaway>> {
        (self.calls.1, self.is_in_step) = (false, false);
        self.runaway.take().inspect(|_| self.loops.clear())
    }

    /// Gives back the memory of past chains.
    pub(super) fn shrink_to_fit(&mut self) {
        (self.frames, self.writes) = Default::default();
    }

    /// Ends a call that cannot report a cut. The next one will.
    pub(super) fn pause(&mut self) {
        self.calls.1 = false;
        self.loops.clear();
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, frame: Frame) {
        self.writes.note_push(self.frames.len());
        self.frames.push(frame);
    }

    /// Leaves the frames that a request with `left` others behind it does not belong to.
    #[inline]
    fn leave_frames(&mut self, left: usize) {
        while self.frames.pop_if(|frame| frame.floor > left).is_some() {}
    }
}

/// A request whose children are being carried out.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// How many requests are left in the queue when its children are done.
    pub(super) floor: usize,
    pub(super) header: Header,
}

/// What came of carrying out one request.
pub(super) struct Outcome {
    pub(super) header: Header,
    /// How many handlers and interceptors a game-level event ran.
    pub(super) calls: u64,
}

/// Carries out all waiting requests, and all that they set off.
#[inline]
pub(crate) fn drain(state: &mut State) {
    if !state.queue().is_empty() {
        cascade(state);
    }
}

fn cascade(state: &mut State) {
    state.queue().commit();
    let (is_observed, mut has_entered) = (state.observer.is_some(), false);
    loop {
        if is_observed {
            observe_first(state, std::mem::replace(&mut has_entered, true));
        }
        let queue = state.queue();
        let (Some(&next), left) = (queue.peek(0), queue.len()) else { break };
        state.chain.leave_frames(left - 1);
        let is_despawn = next.op.action() == Action::Despawn;
        if is_despawn && despawn::has_begun(next.op) {
            despawn::carry_out(state, next);
            continue;
        } else if is_despawn && next.target.is_some_and(|it| last_change::bring_forward(state, it))
        {
            continue;
        }
        if trace::enabled() {
            trace::request(state, next);
        }
        if is_despawn && state.is_hooked {
            despawn::carry_out(state, next);
            continue;
        }
        let outcome = carry_out(state, next);
        let queue = state.queue();
        let (made, left) = (queue.fresh(), queue.len() - queue.fresh());
        if made == 0 && outcome.calls == 0 {
            continue;
        }
        state.chain.leave_frames(left);
        if state.chain.frames.is_empty() {
            state.chain.budget = Budget::default();
        }
        if made != 0 {
            state.queue().commit();
            state.chain.enter(Frame { floor: left, header: outcome.header });
        }
        limits::enforce(state, made, outcome.calls);
    }
    state.chain.frames.clear();
    if !state.despawns.is_hosts {
        state.timers.forget_cancelled();
        state.each_extension(|it, state| it.settle(state));
    }
}

/// Tells the observer that the first request, if there is one, is next, after any that `has_entered`.
#[cold]
fn observe_first(state: &mut State, has_entered: bool) {
    if has_entered {
        observer::leave(state, 0);
    }
    if let Some(&first) = state.queue().peek(0) {
        observer::enter(state, Activity::Request(first));
    }
}

/// Carries out what the local event `cause` has just requested, if `cause` is a root and that is one
/// local event, unless that has been `relayed` already. This is the common case, and needs no frame
/// unless the chain goes on. Returns the outcome that `cascade` has to go on from, if any.
#[inline(never)]
pub(super) fn follow_up(
    state: &mut State,
    cause: &Header,
    relayed: Option<Header>,
) -> Option<Outcome> {
    let Some(header) = relayed.or_else(|| publish_lone_event(state)) else {
        return Some(Outcome { header: *cause, calls: 0 });
    };
    let queue = state.queue();
    if queue.fresh() == 0 {
        return None;
    }
    // The chain goes on, so `cause` is booked as `cascade` would have. That cuts nothing.
    let floor = queue.len() - queue.fresh();
    state.chain.enter(Frame { floor, header: *cause });
    state.chain.budget = Budget::default();
    limits::enforce(state, 1, 0);
    Some(Outcome { header, calls: 0 })
}

#[inline(always)]
fn publish_lone_event(state: &mut State) -> Option<Header> {
    let is_root = state.chain.is_at_root();
    let header = state.queue().lone_fresh().filter(|header| is_root && header.op.is_event())?;
    header.target.filter(|&target| state.entities.is_enabled(target))?;
    state.queue().take_lone_event(header.op);
    deliver::publish(state, header.op, header.target);
    Some(header)
}

#[inline]
fn carry_out(state: &mut State, header: Header) -> Outcome {
    let done = Outcome { header, calls: 0 };
    let dead = header.target.is_some_and(|target| !state.contains(target));
    if dead && header.op.action() != Action::Spawn {
        discard_first(state, Refusal::Dead);
        return done;
    }
    if header.op.is_event() {
        if header.target.is_some_and(|target| state.entities.off.has(target.slot())) {
            deliver_while_off(state, header);
            return done;
        }
        return deliver::deliver(state, header.op, header.target.is_some());
    }
    if let Err(refusal) = restructure(state, header) {
        drops::count_plain(state, header, refusal, 1);
    }
    done
}

/// Carries out the first request, an event for an entity that is off. It hears only its own guards.
#[cold]
fn deliver_while_off(state: &mut State, header: Header) {
    let (registry, Origin { sender, entity }) = (state.registry, header.origin);
    let is_logic = |entry: &Entry| matches!(entry.sort, Sort::Behavior | Sort::System);
    let is_own =
        entity == header.target && !registry.entries.get(sender as usize).is_none_or(is_logic);
    let reaches = registry.entry(header.op.subject()).hooks.reaches_off;
    if is_own
        || header.op.action() == Action::Changed
        || reaches.is_some_and(|reaches| reaches(state))
    {
        state.queue().pop_header();
        deliver::publish(state, header.op, header.target);
    } else {
        discard_first(state, Refusal::Off);
    }
}

/// Carries out the first request, which is a spawn or an apply without terms.
#[inline]
fn spawn_or_apply(state: &mut State) {
    let mut parts = std::mem::take(&mut state.chain.parts);
    let header = state.queue().pop_build(&mut parts);
    build_or_drop(state, header, &mut parts, Terms::NONE);
    state.chain.parts = parts;
}

/// Carries out a spawn or an apply that has been taken from the queue.
#[inline(always)]
fn build_or_drop(state: &mut State, header: Header, parts: &mut [u32], terms: &Terms) {
    let (target, is_spawn) =
        (header.target.unwrap_or(Entity::DEAD), header.op.action() == Action::Spawn);
    let checked = terms.parent.map_or(Ok(()), |parent| build::check_parent(state, parent));
    match checked.and_then(|()| build::check_request(state, target, parts)) {
        Ok(()) => {
            if is_spawn {
                state.entities.slots.activate(target.slot());
            }
            build::build(state, target, parts, terms);
        }
        Err(refusal) => {
            let task = if is_spawn { Task::Spawn } else { Task::Apply };
            let task = task(Parts::from_slice(parts), Terms::default());
            discard(
                state,
                &Request { task, target: header.target, origin: header.origin },
                refusal,
            );
        }
    }
}

/// Carries out the first request, which has `header` and is not an event.
#[inline(always)]
fn restructure(state: &mut State, header: Header) -> Result<(), Refusal> {
    let (subject, target) = (header.op.subject(), header.target.unwrap_or(Entity::DEAD));
    match header.op.action() {
        Action::Spawn if let Some(parts) = build::self_sufficient_parts(state, header.op) => {
            state.queue().pop_header();
            build::spawn_unchecked(state, target, parts);
        }
        Action::Spawn | Action::Apply if !RequestQueue::has_terms(header.op) => {
            spawn_or_apply(state)
        }
        Action::Insert => {
            state.queue().pop_header();
            build::insert(state, subject, target);
        }
        Action::Remove => {
            state.queue().pop_header();
            if state.has(subject, target) {
                build::remove(state, subject, target).map_err(Refusal::Requires)?;
            }
        }
        Action::Despawn => {
            state.queue().pop_header();
            despawn::at_once(state, target);
        }
        Action::StartTimer => start_timer(state, header),
        _ => return carry_out_decoded(state, header),
    }
    Ok(())
}

/// Carries out the first request, which has `header` and starts a timer.
#[inline(never)]
fn start_timer(state: &mut State, header: Header) {
    let (event, (timer, due)) = (header.op.subject(), state.queue().pop_timer());
    let header = Header { op: Op::new(Action::Event, event), ..header };
    let events = unpoisoned(state.outbox.get_mut()).queue.get_mut().first_values(event);
    state.timers.start(timer, due, header, events);
    if header.target.is_some_and(|target| state.entities.off.has(target.slot())) {
        let waited_since = state.chain.waited_since.filter(|_| state.chain.frames.is_empty());
        state.timers.stop(timer, waited_since.unwrap_or(state.entities.clock.time));
    }
}

/// Carries out the first request, which is of a kind that `restructure` has no quicker way for.
#[inline(never)]
fn carry_out_decoded(state: &mut State, header: Header) -> Result<(), Refusal> {
    let (mut request, target) = (state.queue().pop(), header.target.unwrap_or(Entity::DEAD));
    match request.task {
        Task::Spawn(ref mut parts, ref terms) | Task::Apply(ref mut parts, ref terms) => {
            build_or_drop(state, header, parts, terms);
        }
        Task::SetParent(Some(parent)) => build::set_parent(state, target, parent)?,
        Task::SetParent(None) => drop(build::remove_parent(state, target)),
        Task::CancelTimer(timer) => state.timers.cancel(timer),
        Task::Undefined => drops::count(state, &request, Refusal::Undefined),
        _ => {
            let done = state.registry.extensions().find_map(|it| it.carry_out(state, &request));
            return done.expect("an extension knows each other request");
        }
    }
    Ok(())
}

/// Fires, one by one, the timers that have ended.
#[inline]
pub(super) fn fire_timers(state: &mut State) {
    let time = state.entities.clock.time;
    while state.timers.any_due(time) {
        observer::enter(state, Activity::Timer(state.timers.first().unwrap_or(Timer::DEAD)));
        let queue = unpoisoned(state.outbox.get_mut()).queue.get_mut();
        if let Some((header, skipped)) = state.timers.fire_first(queue, time) {
            drops::count_plain(state, header, Refusal::Overdue, skipped);
        }
        drain(state);
        observer::leave(state, 0);
    }
}

/// Drops the first request, and its values. A despawn that has begun goes on instead.
#[cold]
pub(super) fn discard_first(state: &mut State, refusal: Refusal) {
    if let Some(op) =
        state.queue().peek(0).map(|first| first.op).filter(|&op| despawn::has_begun(op))
    {
        despawn::go_on(state, op.subject());
        return state.queue().commit();
    }
    let request = state.queue().pop();
    discard(state, &request, refusal);
}

/// Drops a request that has been taken from the queue, and its values.
#[cold]
fn discard(state: &mut State, request: &Request, refusal: Refusal) {
    drops::count(state, request, refusal);
    if let Some(promised) = request.promise() {
        build::free_slot(state, promised);
    }
    state.queue().drop_values(&request.task);
}

/// Drops every waiting request, after a panic.
#[cold]
pub(crate) fn drop_all_requests(state: &mut State) {
    state.chain.frames.clear();
    state.chain.finish();
    state.chain.waited_since = None;
    state.despawns.clear();
    state.end_lending();
    state.timers.forget_cancelled();
    state.entities.clock.dt = 0.0;
    for promised in state.queue().take_requests().iter().filter_map(Request::promise) {
        build::free_slot(state, promised);
    }
    let mut drop_values = || {
        state.scheduler.drop_requests();
        state.queue().clear();
    };
    // A value's destructor may panic too. Each try drops at least that one.
    while catch_unwind(AssertUnwindSafe(&mut drop_values)).is_err() {}
    state.each_extension(|it, state| it.settle(state));
}
