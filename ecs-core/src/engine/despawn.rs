//! Despawning an entity, and all that is tied to it.
//!
//! The requests of `Despawning` are carried out before a despawn goes on. So its own request stays at
//! the front of the queue meanwhile, with a flag, and nothing here recurses.

use super::build::free_slot;
use super::cascade::{self, Frame};
use super::deliver::notify_detached;
use super::limits::{self, Budget};
use super::notices::{Happening, announce};
use super::observer::{self, Activity};
use super::reshape;
use super::state::State;
use crate::base::dropped::Refusal;
use crate::base::entity::Entity;
use crate::base::order;
use crate::logic::builtin::DetachReason;
use crate::mail::queue::RequestQueue;
use crate::mail::request::{Action, Header, Op, Origin, Task};
use crate::storage::slot_set::SlotSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// The flag of a despawn that has begun.
const BEGUN: u32 = 1;
/// The flag of one that the host will finish, once all have heard `Despawning`.
const HOSTS: u32 = 2;

/// The despawns that have begun, each nested in the one before. It means nothing between calls.
#[derive(Default)]
pub(crate) struct Despawns {
    open: Vec<Open>,
    /// Those who have heard `Despawning`, in that order.
    members: Vec<Entity>,
    dying: SlotSet,
    /// Those who may be next, the first last, each with what it was tied to.
    waiting: Vec<(Entity, Option<Entity>)>,
    /// Room for the ties of one entity.
    tied: Vec<Entity>,
    /// Stands in for the world's queue while the host despawns.
    spare: Option<RequestQueue>,
    /// Whether it does so now.
    pub(crate) is_hosts: bool,
}

struct Open {
    /// Where its own start in `members` and in `waiting`.
    members: usize,
    waiting: usize,
    /// The member whose ties are next to be looked at.
    told: Option<Entity>,
}

impl Despawns {
    #[inline]
    pub(crate) fn is_dying(&self, entity: Entity) -> bool {
        self.dying.has(entity.slot())
    }

    fn begin(&mut self, entity: Entity) {
        self.open.push(Open {
            members: self.members.len(),
            waiting: self.waiting.len(),
            told: None,
        });
        self.waiting.push((entity, None));
    }

    /// Calls off all that have begun, after a panic.
    pub(super) fn clear(&mut self) {
        self.open.clear();
        self.members.clear();
        self.dying.clear();
        self.waiting.clear();
    }
}

/// Despawns the live `entity` and its descendants, in a world that is not hooked. All hear
/// `Detached`, parents first, before any is taken apart.
#[inline(always)]
pub(super) fn at_once(state: &mut State, entity: Entity) {
    if state.entities.hierarchy.is_linked(entity) {
        return with_family(state, entity);
    }
    if state.registry.any_detached {
        notify_despawn(state, entity);
    }
    dismantle(state, entity);
}

#[inline(never)]
fn with_family(state: &mut State, entity: Entity) {
    state.despawns.open.push(Open { members: 0, waiting: 0, told: None });
    state.despawns.members.extend(state.entities.hierarchy.family(entity));
    finish(state);
}

/// The host's despawn of the live `entity`.
#[inline]
pub(crate) fn for_host(state: &mut State, entity: Entity) {
    observer::enter(state, Activity::Despawn(entity));
    if state.is_hooked {
        hooked_for_host(state, entity)
    } else {
        at_once(state, entity)
    }
    observer::leave(state, 0);
}

#[inline(never)]
fn hooked_for_host(state: &mut State, entity: Entity) {
    if state.registry.hearers(None).iter().any(|it| it.happening == Happening::Despawning) {
        let (op, target) = (Op::new(Action::Despawn, HOSTS), Some(entity));
        in_spare_queue(state, Header { op, target, origin: Origin::HOST });
    } else {
        state.despawns.begin(entity);
        advance(state);
    }
    finish(state);
}

/// Carries out a request with `header` and all that it sets off, while the waiting ones stay.
fn in_spare_queue(state: &mut State, header: Header) {
    let mut other = state.despawns.spare.take().unwrap_or_else(|| state.registry.new_queue());
    std::mem::swap(state.queue(), &mut other);
    state.despawns.is_hosts = true;
    state.queue().push_header(header);
    state.chain.begin();
    let result = catch_unwind(AssertUnwindSafe(|| cascade::drain(state)));
    if result.is_err() {
        cascade::drop_all_requests(state);
    }
    state.chain.pause();
    state.despawns.is_hosts = false;
    std::mem::swap(state.queue(), &mut other);
    state.despawns.spare = Some(other);
    result.unwrap_or_else(|panic| resume_unwind(panic));

    // A timer that has been cancelled may be one whose start still waits.
    if state.timers.any_cancelled_early() {
        let starts = state.queue().iter().filter_map(|request| match request.task {
            Task::StartTimer { timer, .. } => Some(timer),
            _ => None,
        });
        for timer in starts.collect::<Vec<_>>() {
            if state.timers.is_cancelled_early(timer) {
                state.outbox().request(Task::CancelTimer(timer), None, Origin::HOST);
            }
        }
        state.timers.forget_cancelled();
    }
}

/// Begins the despawn that is the first request, or goes on with it, in a hooked world.
#[inline(never)]
pub(super) fn carry_out(state: &mut State, header: Header) {
    let (flags, entity) = (header.op.subject(), header.target.unwrap_or(Entity::DEAD));
    let floor = state.queue().len() - 1;
    if flags & BEGUN == 0 {
        if !state.contains(entity) {
            return cascade::discard_first(state, Refusal::Dead);
        }
        state.despawns.begin(entity);
        state.queue().flag_despawn(flags | BEGUN);
    }
    go_on(state, flags);
    let made = state.queue().fresh();
    if made == 0 {
        return;
    }
    state.queue().commit();
    // The despawn lies within its own frame, so that all its members share one budget.
    if flags & BEGUN == 0 {
        if state.chain.frames.is_empty() {
            state.chain.budget = Budget::default();
        }
        state.chain.enter(Frame { floor, header: Header { op: header.op.plain(), ..header } });
    }
    limits::enforce(state, made, 0);
}

/// Whether `op` is that of a despawn which has begun.
#[inline]
pub(super) fn has_begun(op: Op) -> bool {
    op.action() == Action::Despawn && op.subject() & BEGUN != 0
}

/// Goes on with the despawn that is the first request and has `flags`, until it makes requests.
pub(super) fn go_on(state: &mut State, flags: u32) {
    if advance(state) {
        state.queue().pop_header();
        if flags & HOSTS == 0 {
            finish(state);
        }
    }
}

/// Gives `Despawning` to the next members of the last despawn that has begun, until one makes a
/// request. Returns whether all have had it, and none has.
fn advance(state: &mut State) -> bool {
    let made_before = state.queue().fresh();
    loop {
        let open = state.despawns.open.last_mut().expect("a despawn has begun");
        let (floor, told) = (open.waiting, open.told.take());
        if let Some(holder) = told {
            let mut tied = std::mem::take(&mut state.despawns.tied);
            ties(state, holder, &mut tied);
            state
                .despawns
                .waiting
                .extend(tied.drain(..).rev().map(|entity| (entity, Some(holder))));
            state.despawns.tied = tied;
        }
        if state.despawns.waiting.len() == floor {
            return true;
        }
        let (entity, holder) = state.despawns.waiting.pop().expect("checked above");
        let is_due = state.contains(entity) && holder.is_none_or(|it| is_tied(state, entity, it));
        if is_due && state.despawns.dying.set(entity.slot(), true) {
            state.despawns.members.push(entity);
            state.despawns.open.last_mut().expect("as above").told = Some(entity);
            announce(state, Happening::Despawning, None, entity);
            if state.queue().fresh() != made_before {
                return false;
            }
        }
    }
}

/// Adds to `tied` the children of the live `entity`, and then all else that dies with it.
pub(super) fn ties(state: &State, entity: Entity, tied: &mut Vec<Entity>) {
    tied.extend(state.entities.hierarchy.children(Some(entity)));
    state.registry.extensions().for_each(|it| it.ties(state, entity, tied));
}

fn is_tied(state: &State, entity: Entity, holder: Entity) -> bool {
    state.entities.hierarchy.parent(entity) == Some(holder)
        || state.registry.extensions().any(|it| it.is_tied(state, entity, holder))
}

/// Takes the members of the last despawn that has begun apart, once they have heard of it.
fn finish(state: &mut State) {
    let first = state.despawns.open.pop().expect("a despawn has begun").members;
    let mut all = std::mem::take(&mut state.despawns.members);
    let members = &all[first..];
    for &member in members {
        if state.registry.any_detached {
            notify_despawn(state, member);
        }
        if state.is_hooked {
            for_each_type(state, member, |state, index| {
                if state.has(index, member) {
                    announce(state, Happening::Removing, Some(index), member);
                }
            });
        }
    }
    state.each_extension(|it, state| it.dismantling(state, members));
    let mut orphans = Vec::new();
    for &member in members.iter().rev() {
        // A child that is left is dying in an outer despawn, or was reached by another tie first.
        while let Some(child) = state.entities.hierarchy.children(Some(member)).next() {
            state.entities.hierarchy.unlink(child);
            orphans.push(child);
        }
        dismantle(state, member);
        state.entities.hierarchy.unlink(member);
        state.despawns.dying.set(member.slot(), false);
    }
    all.truncate(first);
    state.despawns.members = all;
    state.each_extension(|it, state| it.despawned(state));
    orphans.retain(|&orphan| state.contains(orphan));
    order::sort(&mut orphans);
    orphans.into_iter().for_each(|orphan| reshape::reparented(state, orphan));
}

/// Calls `notify` with each type that `entity` may have, in order.
#[inline]
pub(super) fn for_each_type(state: &mut State, entity: Entity, notify: impl Fn(&mut State, u32)) {
    let mut at = 0;
    while let Some(&index) = state.entities.slots.types_near(entity.slot()).get(at) {
        notify(state, index);
        at += 1;
    }
}

#[inline(never)]
fn notify_despawn(state: &mut State, entity: Entity) {
    let reason = DetachReason::Despawned;
    for_each_type(state, entity, |state, index| notify_detached(state, index, entity, reason));
}

#[inline(always)]
fn dismantle(state: &mut State, entity: Entity) {
    let slot = entity.slot();
    for &index in state.entities.slots.types_near(slot).iter().rev() {
        state.columns[index as usize].discard(slot);
    }
    free_slot(state, entity);
}
