//! Carrying out the waiting requests, depth first and within limits.

use super::last_change::{self, Writes};
use super::limits::{self, Budget, Limits};
use super::loops::Loops;
use super::state::{State, unpoisoned};
use super::{build, deliver, trace};
use crate::base::dropped::Refusal;
use crate::base::entity::Entity;
use crate::base::error::Runaway;
use crate::mail::request::{Action, Header, Op, Request, Task};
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
        self.calls.1 = false;
        self.runaway.take().inspect(|_| self.loops.clear())
    }

    #[inline(always)]
    fn enter(&mut self, frame: Frame) {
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
    loop {
        let queue = state.queue();
        let (Some(&next), left) = (queue.peek(0), queue.len()) else { break };
        state.chain.leave_frames(left - 1);
        if next.op == Op::new(Action::Despawn, 0)
            && let Some(target) = next.target
            && last_change::bring_forward(state, target)
        {
            continue;
        }
        if trace::enabled() {
            trace::request(state.registry, next, &state.chain.frames);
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
    state.timers.forget_cancelled();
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
    header.target.filter(|&target| state.contains(target))?;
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
        return deliver::deliver(state, header.op, header.target.is_some());
    }
    if let Err(refusal) = restructure(state, header) {
        count_dropped(state, header, refusal);
    }
    done
}

/// Carries out the first request, which is a spawn or an apply.
#[inline]
fn spawn_or_apply(state: &mut State) -> Result<(), Refusal> {
    let mut parts = std::mem::take(&mut state.chain.parts);
    let Header { op, target, .. } = state.queue().pop_build(&mut parts);
    let (target, is_spawn) = (target.unwrap_or(Entity::DEAD), op.action() == Action::Spawn);
    let checked = build::check_request(state, target, &parts);
    if checked.is_ok() {
        if is_spawn {
            state.entities.slots.activate(target.slot());
        }
        build::build(state, target, &mut parts);
    } else {
        if is_spawn {
            build::free_slot(state, target);
        }
        parts.iter().for_each(|&part| state.queue().first_values(part).drop_last());
    }
    state.chain.parts = parts;
    checked.map_err(Refusal::Requires)
}

/// Carries out the first request, which has `header` and is not an event.
#[inline(always)]
fn restructure(state: &mut State, header: Header) -> Result<(), Refusal> {
    let (subject, target) = (header.op.subject(), header.target.unwrap_or(Entity::DEAD));
    match header.op.action() {
        Action::Spawn | Action::Apply => return spawn_or_apply(state),
        Action::Insert => {
            state.queue().pop_header();
            build::place_inline(state, subject, target);
        }
        Action::Remove => {
            state.queue().pop_header();
            if state.has(subject, target) {
                build::remove(state, subject, target).map_err(Refusal::Requires)?;
            }
        }
        Action::Despawn => {
            state.queue().pop_header();
            build::despawn(state, target);
        }
        _ => return carry_out_decoded(state, target),
    }
    Ok(())
}

/// Carries out the first request, which is of a kind that `restructure` has no quicker way for.
#[inline(never)]
fn carry_out_decoded(state: &mut State, target: Entity) -> Result<(), Refusal> {
    let request = state.queue().pop();
    match request.task {
        Task::SetParent(Some(parent)) => build::set_parent(state, target, parent)?,
        Task::SetParent(None) => drop(state.entities.hierarchy.unlink(target)),
        Task::StartTimer { event, timer, due } => {
            let header = Header { op: Op::new(Action::Event, event), ..request.header() };
            let events = unpoisoned(state.outbox.get_mut()).queue.get_mut().first_values(event);
            state.timers.start(timer, due, header, events);
        }
        Task::CancelTimer(timer) => state.timers.cancel(timer),
        Task::Undefined => return Err(Refusal::Undefined),
        _ => unreachable!("the other requests are not decoded"),
    }
    Ok(())
}

/// Fires, one by one, the timers that have ended.
#[inline]
pub(super) fn fire_timers(state: &mut State) {
    while state.timers.any_due(state.entities.clock.time) {
        state.timers.fire_first(unpoisoned(state.outbox.get_mut()).queue.get_mut());
        drain(state);
    }
}

/// Drops the first request, and its values.
#[cold]
pub(super) fn discard_first(state: &mut State, refusal: Refusal) {
    let request = state.queue().pop();
    count_dropped(state, request.header(), refusal);
    if let Some(promised) = request.promise() {
        build::free_slot(state, promised);
    }
    state.queue().drop_values(&request.task);
}

fn count_dropped(state: &mut State, header: Header, refusal: Refusal) {
    let (op, refusal) = match header.op.action() {
        Action::Undefined => (Op::new(Action::Apply, 0), Refusal::Undefined),
        _ => (header.op, refusal),
    };
    trace::dropped(state.registry, header, refusal);
    *state.dropped.entry((header.origin.sender, op, refusal)).or_default() += 1;
}

/// Drops every waiting request, after a panic.
#[cold]
pub(crate) fn drop_all_requests(state: &mut State) {
    state.chain.frames.clear();
    state.chain.finish();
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
}
