//! Timers that repeat, that tell what remains, and that end with their Behavior.
//! `use ecs_core::timers::*` brings the methods for worlds, for `cx` and for a [`Timer`].
//!
//! The `n`th firing of a repeating timer is due at its start plus `n` periods, so it does not drift. A
//! long tick catches up, by at most 1,000 firings; the rest are dropped and counted. A period that is
//! zero, negative or NaN fires once a tick. Such a timer ends with its target.

pub(crate) mod binding;

use crate::base::entity::Entity;
use crate::engine::schema::{Listed, Schema};
use crate::logic::cx::Cx;
use crate::logic::declared::{Addressed, PostedBy};
use crate::logic::marked::Marked;
use crate::logic::outbox::Outbox;
use crate::logic::roles::{Behavior, GameEvent, LocalEvent, Logic};
use crate::mail::request::{Origin, Task};
use crate::mail::terms::Part;
use crate::mail::timers::Timer;
use crate::storage::entities::Entities;
use crate::topics::Extended;
use crate::world::api::World;
use crate::world::trial::Requests;

/// The methods of [`timers`](self) on every world.
pub trait WorldTimers: Schema {
    /// Posts a game-level event once in each `period` of game time, in seconds, until it is cancelled.
    fn post_every<E>(&mut self, period: f32, event: E) -> Timer
    where
        E: GameEvent + Listed<Self> + Clone,
    {
        let timer = World::post_after(self, period, event);
        let beside = self.__state_mut().split().1;
        repeat(beside.entities, beside.outbox, timer, period, Origin::HOST)
    }

    /// Sends a local event to `entity` once in each `period`, until it is cancelled or `entity` dies.
    fn send_every<E>(&mut self, period: f32, entity: Entity, event: E) -> Timer
    where
        E: LocalEvent + Listed<Self> + Clone,
    {
        let timer = World::send_after(self, period, entity, event);
        let beside = self.__state_mut().split().1;
        repeat(beside.entities, beside.outbox, timer, period, Origin::HOST)
    }

    /// The seconds until `timer` next fires, or `None` unless it is running. It runs from when its
    /// request is carried out.
    fn remaining(&self, timer: Timer) -> Option<f32> {
        let state = &self.__state().state;
        state.timers.remaining(timer, state.entities.clock.time)
    }
}

impl<W: Schema> WorldTimers for W {}

/// The methods of [`timers`](self) on the `cx` of `B`.
pub trait CxTimers<B: Marked>: Extended {
    /// Like [`post`](Cx::post), once in each `period` of game time, in seconds.
    fn post_every<E>(&mut self, period: f32, event: E) -> Timer
    where
        B: Logic,
        E: PostedBy<B> + Addressed<B, E::Kind, B::Kind> + Clone;

    /// Like [`send`](Cx::send), once in each `period` of game time, in seconds.
    fn send_every<E>(&mut self, period: f32, entity: Entity, event: E) -> Timer
    where
        B: Logic,
        E: PostedBy<B> + LocalEvent + Clone;

    /// The seconds until `timer` next fires, or `None` unless it is running. It runs from when its
    /// request is carried out.
    fn remaining(&self, timer: Timer) -> Option<f32>
    where
        B: Logic;
}

impl<B: Marked> CxTimers<B> for Cx<'_, B> {
    fn post_every<E>(&mut self, period: f32, event: E) -> Timer
    where
        E: PostedBy<B> + Addressed<B, E::Kind, B::Kind> + Clone,
    {
        let timer = self.schedule(period, self.address::<E>(), event);
        repeat(self.outlet.entities, self.outlet.outbox, timer, period, self.origin())
    }

    fn send_every<E>(&mut self, period: f32, entity: Entity, event: E) -> Timer
    where
        E: PostedBy<B> + LocalEvent + Clone,
    {
        let timer = self.schedule(period, Some(entity), event);
        repeat(self.outlet.entities, self.outlet.outbox, timer, period, self.origin())
    }

    fn remaining(&self, timer: Timer) -> Option<f32> {
        self.outlet.timers.remaining(timer, self.outlet.entities.clock.time)
    }
}

/// Makes `timer`, which has just been requested, repeat.
fn repeat(entities: &Entities, outbox: &Outbox, timer: Timer, period: f32, by: Origin) -> Timer {
    outbox.request(repeating(entities, timer, period), None, by);
    timer
}

/// The task that makes `timer`, which is set now, repeat.
pub(crate) fn repeating(entities: &Entities, timer: Timer, period: f32) -> Task {
    // This also makes a NaN zero.
    Task::Repeat {
        timer,
        start: entities.clock.time,
        period: if period > 0.0 { period } else { 0.0 },
    }
}

/// What a [`Trial`](crate::Trial) has requested of [`timers`](self). The events are among those that
/// it has [`delayed`](Requests::delayed).
pub trait TimerRequests: Extended {
    /// Each timer that was to repeat, with its period.
    fn repeated(&self) -> Vec<(Timer, f32)>;

    /// The timers that were bound.
    fn bound(&self) -> Vec<Timer>;
}

impl<W: Schema> TimerRequests for Requests<W> {
    fn repeated(&self) -> Vec<(Timer, f32)> {
        let timers = self.queue().iter().filter_map(|request| match request.task {
            Task::Repeat { timer, period, .. } => Some((timer, period)),
            _ => None,
        });
        timers.collect()
    }

    fn bound(&self) -> Vec<Timer> {
        let timers = self.queue().iter().filter_map(|request| match request.task {
            Task::Bind { timer, .. } => Some(timer),
            _ => None,
        });
        timers.collect()
    }
}

/// The method of [`timers`](self) on a [`Timer`].
pub trait BindTimer: Extended {
    /// Ends the timer when the Behavior of `cx` is detached or replaced, or at once if it has been.
    /// Returns the timer.
    fn bind<B: Behavior>(self, cx: &mut Cx<'_, B>) -> Timer;
}

impl BindTimer for Timer {
    fn bind<B: Behavior>(self, cx: &mut Cx<'_, B>) -> Timer {
        let task = binding::task(cx.outlet.entities, self, Part::Listed(cx.outlet.sender));
        cx.outlet.outbox.request(task, None, cx.origin());
        self
    }
}
