//! One type's turn: lending it its own value and what it declared, and calling it.
//!
//! These are the functions that are compiled for each Behavior, System and Attribute with handlers.
//! None mentions a world: each is given the indices of its columns.
#![allow(unsafe_code)]

use super::access::{Access, Assemble, Claimed, Env, Peeking};
use super::notices::Notice;
use super::wiring::Channelled;
use crate::base::entity::Entity;
use crate::logic::cx::{Cx, Pass};
use crate::logic::guarded::write;
use crate::logic::marked::Marked;
use crate::logic::{Intercept, Me, On, Update, Verdict};
use crate::storage::mask::Mask;
use crate::storage::slot_set::leave_out;
use crate::storage::source::{Handles, SOLE, Source, Unique};
use crate::storage::stretch::Stretch;
use crate::storage::sweep::sweep;

/// How many times one subscriber was called for one event, and whether it cancelled it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Heard {
    pub(crate) calls: u64,
    pub(crate) cancelled: bool,
}

/// Runs an `update` on a stretch, or without one on every slot. See [`Turns::run_update`].
pub(super) type RunUpdate = unsafe fn(&Env<'_>, *const u32, Pass, Option<&Stretch<'_>>);

/// Gives an event to one subscribing type. See [`Turns::run_handler`].
pub(super) type RunHandler = unsafe fn(&Env<'_>, *const u32, *mut u8, Option<Entity>) -> Heard;

/// The borrows of one turn of `B`. While it lives, it has the right to its items at the slots that
/// it is asked to visit.
struct Turn<'a, B: Marked, A: Access> {
    sources: (Handles<'a>, Unique<'a, B>, A::Source<'a>),
    cx: Cx<'a, B>,
}

impl<'a, B: Marked, A: Access> Turn<'a, B, A> {
    /// # Safety
    /// `indices` are those of the columns of `B`, then of the claims of `A`, then of those of `K`.
    /// A type that is written is claimed once, apart from peeks, and `B` is not peeked at.
    ///
    /// For `'a`, nothing else writes what the type reads or peeks at, or touches what it writes, at
    /// the slots to be visited. What it peeks at and writes has been copied to its column's shadow
    /// for those slots, and is not written through a view. Each tracked column that it writes has
    /// been told that it is lent.
    #[inline(always)]
    unsafe fn new<K: Peeking>(env: Env<'a>, indices: *const u32, pass: Option<Pass>) -> Self
    where
        B: Assemble<A, K>,
    {
        let mut columns = Claimed::new(env, indices);
        // SAFETY: the caller's promise.
        unsafe {
            let (own, outlet) = columns.next::<B>();
            let sources = (Handles(&env.entities.slots), Unique::new(own), A::source(&mut columns));
            let peeks = B::peeks(K::peeks::<A>(&mut columns));
            let mut cx = Cx::new(outlet, Some(peeks), pass, None);
            if const { B::FACTS.sort.is_single() } {
                cx.columns = env.columns;
            }
            Self { sources, cx }
        }
    }

    /// Calls the type on `target`, if it is there, or for a System once, about `target`.
    #[inline(always)]
    fn one<K: Peeking>(
        self,
        target: Option<Entity>,
        mut call: impl for<'m> FnMut(&'m mut B, Me<'m, B>, &mut Cx<'a, B>),
    ) where
        B: Assemble<A, K>,
    {
        // Apart, `sources` can stay in registers even if `cx` is passed to a function.
        let Self { sources, mut cx } = self;
        let owner = if const { B::FACTS.sort.is_single() } { Some(SOLE) } else { target };
        let Some(owner) = owner else { return };
        // SAFETY: the turn has the right to the item, and `call` cannot keep it.
        if let Some((_, own, items)) = unsafe { sources.one(owner) } {
            cx.visit(target);
            call(own, B::me(items), &mut cx);
        }
    }

    /// Calls the type on each of its entities in `stretch`, in order, or for a System once.
    #[inline(always)]
    fn each<K: Peeking>(
        self,
        stretch: Option<&Stretch<'_>>,
        mut call: impl for<'m> FnMut(&'m mut B, Me<'m, B>, &mut Cx<'a, B>),
    ) where
        B: Assemble<A, K>,
    {
        if const { B::FACTS.sort.is_single() } {
            return self.one(None, call);
        }
        let Self { sources, mut cx } = self;
        let all = Stretch { pages: sources.1.column.presence().pages(), places: &Mask::FULL };
        let Stretch { pages, places } = *stretch.unwrap_or(&all);
        let off = cx.outlet.entities.off.pages();
        for &page in pages {
            let mut mask = *places;
            leave_out(off, page, &mut mask);
            let cells = sources.page(page, &mut mask);
            sweep(
                mask,
                (),
                #[inline(always)]
                |(), place| {
                    cx.visit(Some(Handles::at(cells.0, place)));
                    // SAFETY: `place` is in the mask that came with `cells`. The turn has the right to the
                    // items, and `call` cannot keep them.
                    let own = unsafe { sources.1.item(&cells.1, place) };
                    // SAFETY: as above.
                    call(own, B::me(unsafe { sources.2.item(&cells.2, place) }), &mut cx);
                },
            );
        }
    }
}

/// The turns of a type whose `reads` and `writes` are `A`, and whose `peeks` are `K`. As methods of
/// the type, they are compiled with its own module.
pub(super) trait Turns<A: Access, K: Peeking>: Assemble<A, K> {
    /// # Safety
    /// As for [`Turn::new`].
    unsafe fn run_update(env: &Env<'_>, indices: *const u32, pass: Pass, on: Option<&Stretch<'_>>)
    where
        Self: Update,
    {
        #[cfg(target_arch = "x86_64")]
        if env.entities.isa.is_wide() {
            // SAFETY: the caller's promise, and the processor has these features.
            return unsafe { Self::run_update_wide(*env, indices, pass, on) };
        }
        // SAFETY: the caller's promise.
        unsafe { Self::update_each(*env, indices, pass, on) }
    }

    /// This is a method, rather than a call of `Isa::run_on`, so that it is compiled beside `update`.
    /// From another codegen unit, only the smallest would be inlined.
    ///
    /// # Safety
    /// As for `run_update`, and the processor is [wide](crate::storage::sweep::Isa).
    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    unsafe fn run_update_wide(
        env: Env<'_>,
        indices: *const u32,
        pass: Pass,
        on: Option<&Stretch<'_>>,
    ) where
        Self: Update,
    {
        // SAFETY: the caller's promise.
        unsafe { Self::update_each(env, indices, pass, on) }
    }

    /// # Safety
    /// As for `run_update`.
    #[inline(always)]
    unsafe fn update_each(env: Env<'_>, indices: *const u32, pass: Pass, on: Option<&Stretch<'_>>)
    where
        Self: Update,
    {
        // SAFETY: the caller's promise.
        let turn = unsafe { Turn::<Self, A>::new(env, indices, Some(pass)) };
        turn.each(
            on,
            #[inline(always)]
            |own, me, cx| own.update(me, cx),
        )
    }

    /// Calls the handler on `target`, or on `EVERYONE` that has the type.
    ///
    /// # Safety
    /// As for [`Turn::new`]. `event` is an `E` that nothing else touches meanwhile.
    unsafe fn run_handler<E, const EVERYONE: bool>(
        env: &Env<'_>,
        indices: *const u32,
        event: *mut u8,
        target: Option<Entity>,
    ) -> Heard
    where
        Self: On<E>,
    {
        // SAFETY: the caller's promise.
        let (turn, event) = unsafe { (Turn::<Self, A>::new(*env, indices, None), &*event.cast()) };
        let mut calls = 0;
        let call = for_turn::<Self, _>(|own, me, cx| {
            calls += 1;
            // An Attribute's own handler counts as a write to it.
            if const { Self::HOOKS.copy.is_some() } {
                write(own, cx, |own, cx| own.on(event, me, cx));
            } else {
                own.on(event, me, cx);
            }
        });
        if EVERYONE {
            turn.each(None, call)
        } else {
            turn.one(target, call)
        }
        Heard { calls, cancelled: false }
    }

    /// As `run_handler`, for an event that is made from a notice.
    ///
    /// # Safety
    /// As for [`Turn::new`]. `notice` is a [`Notice`].
    unsafe fn run_notice<E: Channelled>(
        env: &Env<'_>,
        indices: *const u32,
        notice: *mut u8,
        target: Option<Entity>,
    ) -> Heard
    where
        Self: On<E>,
    {
        // SAFETY: the caller's promise, and `event` is this call's own.
        unsafe {
            let Some(mut event) = E::of_notice(&*notice.cast::<Notice>()) else {
                return Heard::default();
            };
            Self::run_handler::<E, false>(env, indices, (&raw mut event).cast(), target)
        }
    }

    /// As `run_handler`, for an interceptor.
    ///
    /// # Safety
    /// As for `run_handler`.
    unsafe fn run_interceptor<E, const EVERYONE: bool>(
        env: &Env<'_>,
        indices: *const u32,
        event: *mut u8,
        target: Option<Entity>,
    ) -> Heard
    where
        Self: Intercept<E>,
    {
        // SAFETY: the caller's promise.
        let (turn, event) =
            unsafe { (Turn::<Self, A>::new(*env, indices, None), &mut *event.cast()) };
        let mut heard = Heard::default();
        let call = for_turn::<Self, _>(|own, me, cx| {
            if !heard.cancelled {
                heard.calls += 1;
                heard.cancelled = own.intercept(event, me, cx) == Verdict::Cancel;
            }
        });
        if EVERYONE {
            turn.each(None, call)
        } else {
            turn.one(target, call)
        }
        heard
    }
}

impl<B: Assemble<A, K>, A: Access, K: Peeking> Turns<A, K> for B {}

/// Gives a closure the signature that a turn calls.
#[inline(always)]
fn for_turn<B: Marked, F>(call: F) -> F
where
    F: for<'m, 'a> FnMut(&'m mut B, Me<'m, B>, &mut Cx<'a, B>),
{
    call
}
