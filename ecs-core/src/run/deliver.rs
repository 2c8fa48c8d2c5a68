//! Carrying an event to its interceptors and handlers.

use super::request::{Action, Op, Request};
use super::turn::{Cast, Turn, roam, visit};
use crate::logic::guarded::write;
use crate::marked::{Marked, Sort};
use crate::world::registry::{Registry, Routes};
use crate::world::schema::{Lanes, Listed, Schema};
use crate::world::state::State;
use crate::{Changed, Cx, Entity, Intercept, Me, On, Verdict};
use std::marker::PhantomData;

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

type InBulk<W> = fn(&mut State<W>) -> Option<Outcome>;

/// Those who hear `E`, in order, each with its type's index.
pub struct Subscribers<W: Schema, E> {
    pub(crate) interceptors: Vec<(u32, Hear<W, E>)>,
    pub(crate) handlers: Vec<(u32, Hear<W, E>)>,
    /// A faster way to deliver to the last of `handlers`, for when it is the only subscriber.
    pub(crate) in_bulk: Option<InBulk<W>>,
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
        for &(_, hear) in self.interceptors.iter().chain(&self.handlers).filter(|s| only(s.0)) {
            let heard = hear(state, event, target);
            calls += heard.calls;
            if heard.cancelled {
                return Heard { calls, cancelled: true };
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
    fn pop(lanes: &W::Fields<Lanes>) -> Self::Event;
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
    fn pop(lanes: &W::Fields<Lanes>) -> E {
        E::field::<Lanes>(lanes).queue.borrow_mut().pop()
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
    fn pop(lanes: &W::Fields<Lanes>) -> Changed<T> {
        Changed { before: Direct::<T>::pop(lanes), after: Direct::<T>::pop(lanes) }
    }

    #[inline(always)]
    fn subscribers(registry: &Registry<W>) -> &Subscribers<W, Changed<T>> {
        &registry.route::<T>().changed
    }

    fn subscribers_mut(registry: &mut Registry<W>) -> &mut Subscribers<W, Changed<T>> {
        &mut T::field_mut::<Routes<W>>(&mut registry.routes).changed
    }
}

/// Carries out the first request, an event of the channel `L` whose target is alive, and perhaps
/// like ones after it. The outcome is that of the last.
pub(crate) fn deliver<W: Schema, L: Channel<W>>(state: &mut State<W>) -> Outcome {
    let subscribers = L::subscribers(state.registry);
    if let Some(in_bulk) = subscribers.in_bulk
        && subscribers.handlers.len() == 1
        && subscribers.interceptors.is_empty()
        && !subscribers.is_output
        && !super::trace::enabled()
        && let Some(outcome) = in_bulk(state)
    {
        return outcome;
    }
    let mail = state.mail();
    let request = mail.desk.requests.get_mut().pop();
    let mut event = L::pop(&mail.lanes);
    let heard = subscribers.call(state, &mut event, request.target, |_| true);
    if subscribers.is_output && !heard.cancelled {
        L::keep(&mut state.mail().lanes, request.target, event);
    }
    Outcome { request, calls: if L::GAME_LEVEL { heard.calls } else { 0 } }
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

/// Whether [`in_bulk`] can serve this subscriber.
pub(crate) const fn suits_bulk<C: Cast, L: Channel<C::W>>() -> bool {
    !L::GAME_LEVEL && !Turn::<C>::SHADOWED
}

/// Delivers local events of one type to their only subscriber, in one loop with the handler inlined,
/// until a handler makes a request or the next request is something else.
pub(crate) fn in_bulk<C: Cast<B: On<L::Event>>, L: Channel<C::W>>(
    state: &mut State<C::W>,
) -> Option<Outcome> {
    roam::<C, _>(state, |turn, env| {
        let mut last = None;
        turn.serve(
            #[inline(always)]
            || {
                let mut requests = env.mail.desk.requests.borrow_mut();
                let next = requests.first().filter(|next| next.op == op::<C::W, L>())?;
                let target = next.target.filter(|&target| env.scene.slots.contains(target))?;
                if requests.fresh() != 0 {
                    return None;
                }
                last = Some(requests.pop());
                Some((Some(target), L::pop(&env.mail.lanes)))
            },
            #[inline(always)]
            |event, own, me, cx| handle(own, &event, me, cx),
        );
        last.map(|request| Outcome { request, calls: 0 })
    })
}

/// Whether `T` is an event that waits in the mail.
pub(crate) const fn is_event<T: Marked>() -> bool {
    matches!(T::FACTS.sort, Sort::LocalEvent | Sort::GameEvent)
}
