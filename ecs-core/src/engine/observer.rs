//! Telling an instrument all that a world does, as it happens.
//!
//! With one in place, steps are not fused and events not delivered in bulk. No result changes.

use super::notices::Happening;
use super::state::State;
use crate::base::entity::Entity;
use crate::mail::request::Header;
use crate::mail::timers::Timer;
use std::any::Any;

/// Something that a world does. Each lies within the one that was entered before it and not yet left.
/// What happens outside all of them is the host's doing.
#[derive(Clone, Copy)]
pub(crate) enum Activity<'a> {
    /// A `tick`, a `flush` or a `run`. One that has panicked is never left.
    Call,
    /// Carrying out the event of this timer, and all that it sets off.
    Timer(Timer),
    /// Carrying out the first request, without those that it makes.
    Request(Header),
    /// The host's despawn.
    Despawn(Entity),
    /// The step of the type with this index.
    Update(u32),
    /// Its handler or interceptor, for the request around this.
    Handler(u32),
    /// Its handler for a built-in event that is not queued.
    Notice(u32, Heading),
    /// The calls of the foreign Behavior with this name, within a turn of its carrier.
    Foreign(&'a str),
}

/// A built-in event that is not queued.
#[derive(Clone, Copy)]
pub(crate) enum Heading {
    Attached,
    Detached,
    /// With the type that it is about.
    Other(Happening, Option<u32>),
}

/// It changes nothing of the state but the marks in its queue.
pub(crate) trait Observer: Any + Send + Sync {
    fn enter(&mut self, state: &mut State, activity: Activity<'_>);

    /// Ends the innermost activity. If that is a turn, it has been on `calls` entities.
    fn leave(&mut self, state: &mut State, calls: u64);
}

#[inline(always)]
pub(crate) fn enter(state: &mut State, activity: Activity<'_>) {
    if state.observer.is_some() {
        tell(state, &move |observer, state| observer.enter(state, activity));
    }
}

#[inline(always)]
pub(crate) fn leave(state: &mut State, calls: u64) {
    if state.observer.is_some() {
        tell(state, &move |observer, state| observer.leave(state, calls));
    }
}

#[cold]
#[inline(never)]
fn tell(state: &mut State, news: &dyn Fn(&mut dyn Observer, &mut State)) {
    if let Some(mut observer) = state.observer.take() {
        news(&mut *observer, state);
        state.observer = Some(observer);
    }
}
