//! Carrying out the waiting requests, depth first and within limits.

use super::limits::{self, Budget, Limits};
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
}

impl Chain {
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
        if trace::enabled() {
            trace::request(state.registry, next, &state.chain.frames);
        }
        let outcome = carry_out(state, next);
        let queue = state.queue();
        let (made, left) = (queue.fresh(), queue.len() - queue.fresh());
        state.chain.leave_frames(left);
        if state.chain.frames.is_empty() {
            state.chain.budget = Budget::default();
        }
        if made != 0 {
            state.queue().commit();
            state.chain.frames.push(Frame { floor: left, header: outcome.header });
        }
        limits::enforce(state, made, outcome.calls);
    }
    state.chain.frames.clear();
    state.timers.forget_cancelled();
}

/// Carries out what the local event `cause` has just requested, if `cause` is a root and that is one
/// local event. This is the common case, and needs no frame unless the chain goes on. Returns the
/// outcome that `cascade` has to go on from, if any.
#[inline(never)]
pub(super) fn follow_up(state: &mut State, cause: &Header) -> Option<Outcome> {
    let is_free = state.chain.frames.is_empty() && state.chain.limits.depth != 0;
    let header = state.queue().lone_fresh().filter(|header| is_free && header.op.is_event());
    let Some(header) = header.filter(|it| it.target.is_some_and(|target| state.contains(target)))
    else {
        return Some(Outcome { header: *cause, calls: 0 });
    };
    state.queue().skip_to_lone_event();
    deliver::publish(state, header.op, header.target);

    let queue = state.queue();
    if queue.fresh() == 0 {
        return None;
    }
    // The chain goes on, so `cause` is booked as `cascade` would have. That cuts nothing.
    let floor = queue.len() - queue.fresh();
    state.chain.frames.push(Frame { floor, header: *cause });
    state.chain.budget = Budget::default();
    limits::enforce(state, 1, 0);
    Some(Outcome { header, calls: 0 })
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
    let request = state.queue().pop();
    if let Err(refusal) = restructure(state, request) {
        count_dropped(state, header, refusal);
    }
    done
}

/// Carries out a request that is not an event.
#[inline]
fn restructure(state: &mut State, mut request: Request) -> Result<(), Refusal> {
    let (target, is_spawn) = (request.target.unwrap_or(Entity::DEAD), request.promise().is_some());
    match request.task {
        Task::Event(_) | Task::Changed(_) => unreachable!("events are delivered"),
        Task::Insert(attribute) => build::place(state, attribute, target),
        Task::Remove(part) => {
            if state.has(part, target) {
                build::remove(state, part, target).map_err(Refusal::Requires)?;
            }
        }
        Task::Spawn(ref mut parts) | Task::Apply(ref mut parts) => {
            if let Err(unmet) = build::check_request(state, target, parts) {
                abandon(state, &request);
                return Err(Refusal::Requires(unmet));
            }
            if is_spawn {
                state.entities.slots.activate(target.slot());
            }
            build::build(state, target, parts);
        }
        Task::Despawn => build::despawn(state, target),
        Task::SetParent(Some(parent)) => build::set_parent(state, target, parent)?,
        Task::SetParent(None) => drop(state.entities.hierarchy.unlink(target)),
        Task::StartTimer { event, timer, due } => {
            let header = Header { op: Op::new(Action::Event, event), ..request.header() };
            let events = unpoisoned(state.outbox.get_mut()).queue.get_mut().first_values(event);
            state.timers.start(timer, due, header, events);
        }
        Task::CancelTimer(timer) => state.timers.cancel(timer),
        Task::Undefined => return Err(Refusal::Undefined),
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

/// Gives up a request that has been taken from the queue.
fn abandon(state: &mut State, request: &Request) {
    if let Some(promised) = request.promise() {
        build::free_slot(state, promised);
    }
    state.queue().drop_values(&request.task);
}

/// Drops the first request, and its values.
#[cold]
pub(super) fn discard_first(state: &mut State, refusal: Refusal) {
    let request = state.queue().pop();
    count_dropped(state, request.header(), refusal);
    abandon(state, &request);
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
    state.chain.runaway = None;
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
