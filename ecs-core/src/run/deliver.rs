//! Carrying an event to its interceptors and handlers.

use super::request::{Action, Op, Request};
use super::turn::{Cast, prefetch, visit};
use crate::logic::guarded::write;
use crate::marked::{Marked, Sort};
use crate::world::registry::{Registry, Routes};
use crate::world::schema::{Lanes, Listed, Schema};
use crate::world::state::State;
use crate::{Changed, Cx, Entity, Intercept, Me, On, Verdict};
use std::marker::PhantomData;

/// Targets are usually scattered, so a run of events loads their values this many events early.
const LOOK_AHEAD: usize = 6;

/// What came of carrying out one request.
pub(crate) struct Outcome {
    pub(crate) request: Request,
    /// How many handlers and interceptors a game-level event ran.
    pub(crate) calls: u64,
}

/// How many times one subscriber was called for one event, and whether it cancelled it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heard {
    pub(crate) calls: u64,
    pub(crate) cancelled: bool,
}

/// Gives an event to one subscribing type, on one entity or on all.
pub(crate) type Hear<W, E> = fn(&mut State<W>, &mut E, Option<Entity>) -> Heard;

/// Carries out the first request, an event whose target is alive, and perhaps like ones after it.
/// The outcome is that of the request that made the fresh ones, if there are any.
type Deliver<W> = fn(&mut State<W>) -> Outcome;

/// How the events of one channel are carried out.
pub(crate) struct Courier<W: Schema> {
    pub(crate) deliver: Deliver<W>,
    /// Carries out the only fresh event, whose header has been taken, on a live entity.
    pub(crate) relay: fn(&mut State<W>, Entity),
}
crate::tuples::copy!([W: Schema] Courier<W>);

impl<W: Schema> Courier<W> {
    pub(crate) fn of<L: Channel<W>>() -> Self {
        let relay = |state: &mut State<W>, target| {
            let event = L::pop_fresh(&mut state.mail().lanes);
            publish::<W, L>(state, event, Some(target));
        };
        Self { deliver: deliver::<W, L>, relay }
    }
}

/// Those who hear `E`, in order, each with its type's index.
pub struct Subscribers<W: Schema, E> {
    pub(crate) interceptors: Vec<(u32, Hear<W, E>)>,
    pub(crate) handlers: Vec<(u32, Hear<W, E>)>,
    /// A faster way to deliver to the last of `handlers`, for when it is the only subscriber.
    pub(crate) in_bulk: Option<Deliver<W>>,
    pub(crate) is_output: bool,
}

impl<W: Schema, E> Subscribers<W, E> {
    pub(crate) fn new() -> Self {
        Self { interceptors: Vec::new(), handlers: Vec::new(), in_bulk: None, is_output: false }
    }

    /// Runs the interceptors, then the handlers, of those types that `only` accepts.
    #[inline]
    pub(crate) fn call(
        &self,
        state: &mut State<W>,
        event: &mut E,
        target: Option<Entity>,
        only: impl Fn(u32) -> bool,
    ) -> Heard {
        let mut calls = 0;
        for subscribers in [&self.interceptors, &self.handlers] {
            for &(_, hear) in subscribers.iter().filter(|&&(index, _)| only(index)) {
                let heard = hear(state, event, target);
                calls += heard.calls;
                if heard.cancelled {
                    return Heard { calls, cancelled: true };
                }
            }
        }
        Heard { calls, cancelled: false }
    }
}

/// The way that one type of event takes through the mail.
pub trait Channel<W: Schema>: 'static {
    type Event: 'static;
    const ACTION_IS_CHANGE: bool;
    const INDEX: u32;
    const GAME_LEVEL: bool;
    fn pop(lanes: &mut W::Fields<Lanes>) -> Self::Event;
    fn pop_fresh(lanes: &mut W::Fields<Lanes>) -> Self::Event;
    fn keep(_: &mut W::Fields<Lanes>, _: Option<Entity>, _: Self::Event) {}
    fn subscribers(registry: &Registry<W>) -> &Subscribers<W, Self::Event>;
    fn subscribers_mut(registry: &mut Registry<W>) -> &mut Subscribers<W, Self::Event>;
}

pub(crate) const fn op<W: Schema, L: Channel<W>>() -> Op {
    Op::new(if L::ACTION_IS_CHANGE { Action::Changed } else { Action::Event }, L::INDEX)
}

/// The channel of a listed event.
pub struct Direct<E>(PhantomData<E>);

impl<W: Schema, E: Listed<W>> Channel<W> for Direct<E> {
    type Event = E;
    const ACTION_IS_CHANGE: bool = false;
    const INDEX: u32 = E::INDEX;
    const GAME_LEVEL: bool = matches!(E::FACTS.sort, Sort::GameEvent);

    #[inline(always)]
    fn pop(lanes: &mut W::Fields<Lanes>) -> E {
        E::field_mut::<Lanes>(lanes).queue.get_mut().pop()
    }

    #[inline(always)]
    fn pop_fresh(lanes: &mut W::Fields<Lanes>) -> E {
        E::field_mut::<Lanes>(lanes).queue.get_mut().pop_fresh()
    }

    fn keep(lanes: &mut W::Fields<Lanes>, target: Option<Entity>, event: E) {
        E::field_mut::<Lanes>(lanes).kept.push((target, event));
    }

    #[inline(always)]
    fn subscribers(registry: &Registry<W>) -> &Subscribers<W, E> {
        &registry.route::<E>().own
    }

    fn subscribers_mut(registry: &mut Registry<W>) -> &mut Subscribers<W, E> {
        &mut E::field_mut::<Routes<W>>(&mut registry.routes).own
    }
}

/// The channel of `Changed<T>`, which uses the lane of `T`.
pub struct Change<T>(PhantomData<T>);

impl<W: Schema, T: Listed<W>> Channel<W> for Change<T> {
    type Event = Changed<T>;
    const ACTION_IS_CHANGE: bool = true;
    const INDEX: u32 = T::INDEX;
    const GAME_LEVEL: bool = false;

    #[inline(always)]
    fn pop(lanes: &mut W::Fields<Lanes>) -> Changed<T> {
        Changed { before: Direct::<T>::pop(lanes), after: Direct::<T>::pop(lanes) }
    }

    #[inline(always)]
    fn pop_fresh(lanes: &mut W::Fields<Lanes>) -> Changed<T> {
        Changed { after: Direct::<T>::pop_fresh(lanes), before: Direct::<T>::pop_fresh(lanes) }
    }

    #[inline(always)]
    fn subscribers(registry: &Registry<W>) -> &Subscribers<W, Changed<T>> {
        &registry.route::<T>().changed
    }

    fn subscribers_mut(registry: &mut Registry<W>) -> &mut Subscribers<W, Changed<T>> {
        &mut T::field_mut::<Routes<W>>(&mut registry.routes).changed
    }
}

/// A [`Deliver`] for any subscribers.
fn deliver<W: Schema, L: Channel<W>>(state: &mut State<W>) -> Outcome {
    let subscribers = L::subscribers(state.registry);
    if let Some(in_bulk) = subscribers.in_bulk
        && subscribers.handlers.len() == 1
        && subscribers.interceptors.is_empty()
        && !subscribers.is_output
        && !super::trace::enabled()
    {
        return in_bulk(state);
    }
    let mail = state.mail();
    let request = mail.desk.requests.get_mut().pop();
    let event = L::pop(&mut mail.lanes);
    let calls = publish::<W, L>(state, event, request.target);
    Outcome { request, calls: if L::GAME_LEVEL { calls } else { 0 } }
}

/// Gives `event` to all who hear it, the host last. Returns the number of calls.
#[inline]
fn publish<W: Schema, L: Channel<W>>(
    state: &mut State<W>,
    mut event: L::Event,
    target: Option<Entity>,
) -> u64 {
    let subscribers = L::subscribers(state.registry);
    let heard = subscribers.call(state, &mut event, target, |_| true);
    if subscribers.is_output && !heard.cancelled {
        L::keep(&mut state.mail().lanes, target, event);
    }
    heard.calls
}

#[inline(always)]
fn handle<'m, B: On<E>, E>(own: &'m mut B, event: &E, me: Me<'m, B>, cx: &mut Cx<'_, B>) {
    // An Attribute's own handler counts as a write to it.
    write(own, cx, |own, cx| own.on(event, me, cx));
}

/// A [`Hear`] for a handler.
pub(crate) fn hear<C: Cast<B: On<E>>, E, const GAME_LEVEL: bool>(
    state: &mut State<C::W>,
    event: &mut E,
    target: Option<Entity>,
) -> Heard {
    let mut calls = 0;
    visit::<C>(state, target, GAME_LEVEL, |own, me, cx| {
        calls += 1;
        handle(own, event, me, cx);
    });
    Heard { calls, cancelled: false }
}

/// A [`Hear`] for an interceptor.
pub(crate) fn intercept<C: Cast<B: Intercept<E>>, E, const GAME_LEVEL: bool>(
    state: &mut State<C::W>,
    event: &mut E,
    target: Option<Entity>,
) -> Heard {
    let mut heard = Heard::default();
    visit::<C>(state, target, GAME_LEVEL, |own, me, cx| {
        if !heard.cancelled {
            heard.calls += 1;
            heard.cancelled = own.intercept(event, me, cx) == Verdict::Cancel;
        }
    });
    heard
}

/// A [`Deliver`] for local events with one subscriber: one loop, with the handler inlined.
pub(crate) fn in_bulk<C: Cast<B: On<L::Event>>, L: Channel<C::W>>(
    state: &mut State<C::W>,
) -> Outcome {
    loop {
        let mail = state.mail();
        let request = mail.desk.requests.get_mut().pop();
        let event = L::pop(&mut mail.lanes);
        if let Some(later) =
            mail.desk.requests.get_mut().nth(LOOK_AHEAD).and_then(|later| later.target)
        {
            prefetch::<C>(state.env(), later);
        }
        visit::<C>(
            state,
            request.target,
            false,
            #[inline(always)]
            |own, me, cx| handle(own, &event, me, cx),
        );
        drop(event);
        if state.desk().requests.get_mut().fresh() != 0
            && let Some(outcome) = state.follow_up(&{ request })
        {
            return outcome;
        }
        let next = state.desk().requests.get_mut().first();
        let target = next.filter(|next| next.op == op::<C::W, L>()).and_then(|next| next.target);
        if !target.is_some_and(|target| state.scene.slots.contains(target)) {
            return Outcome { request, calls: 0 };
        }
    }
}

/// Whether `T` is an event that waits in the mail.
pub(crate) const fn is_event<T: Marked>() -> bool {
    matches!(T::FACTS.sort, Sort::LocalEvent | Sort::GameEvent)
}
