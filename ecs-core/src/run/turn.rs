//! One type's turn: lending it its own value and what it declared, and calling it.
#![allow(unsafe_code)]

use super::access::{Access, Assemble, Claims, Entries, Peeking};
use super::ports::{Env, Outlet};
use crate::logic::cx::Pass;
use crate::marked::Known;
use crate::storage::mask::Mask;
use crate::storage::source::{Handles, SOLE, Source, Unique};
use crate::storage::stretch::Stretch;
use crate::storage::sweep::sweep;
use crate::world::schema::{Listed, Schema, column};
use crate::world::state::State;
use crate::{Cx, Entity, Me};
use std::marker::PhantomData;

/// The type `B` of the world `W`, with the entries `A` of `reads` and `writes` and `K` of `peeks`.
pub struct Actor<W, B, A, K>(PhantomData<(W, B, A, K)>);

/// Names the parameters of an [`Actor`] as one.
pub trait Cast: 'static {
    type W: Schema;
    type B: Listed<Self::W> + Assemble<Self::A, Self::K>;
    type A: Access<Self::W>;
    type K: Peeking<Self::W> + Entries;
}

impl<W, B, A, K> Cast for Actor<W, B, A, K>
where
    W: Schema,
    B: Listed<W> + Assemble<A, K>,
    A: Access<W>,
    K: Peeking<W>,
{
    type W = W;
    type B = B;
    type A = A;
    type K = K;
}

type Sources<'a, C> = (
    Handles<'a>,
    Unique<'a, <C as Cast>::B>,
    <<C as Cast>::A as Access<<C as Cast>::W>>::Source<'a>,
);

/// The borrows of one turn. While it lives, it has the right to its items at the slots that it is
/// asked to visit.
pub(crate) struct Turn<'a, C: Cast> {
    sources: Sources<'a, C>,
    cx: Cx<'a, C::B>,
}

impl<'a, C: Cast> Turn<'a, C> {
    const CLAIMS: Claims = Claims::All(&[Claims::exclusive::<C::W, C::B>(), C::A::CLAIMS]);

    /// Whether the type peeks at something that it writes.
    pub(crate) const SHADOWED: bool = C::K::CLAIMS.overlap_writes_of(&C::A::CLAIMS);

    pub(crate) const SINGLE: bool = C::B::FACTS.sort.is_single();

    /// # Safety
    /// For `'a`, nothing else writes what the type reads or peeks at, or touches what it writes, at
    /// the slots to be visited. If it is `SHADOWED`, its shadows have been cast for those slots.
    #[inline(always)]
    pub(crate) unsafe fn new(env: Env<'a, C::W>, pass: Option<Pass>) -> Self {
        const {
            assert!(
                Self::CLAIMS.are_exclusive_in(&Self::CLAIMS)
                    && C::K::CLAIMS.count(C::B::INDEX, false) == 0,
                "a type that is written stands twice among the `reads` and `writes` of one Behavior"
            );
            assert!(!(Self::SINGLE && Self::SHADOWED), "a System cannot peek");
        }
        // Shadows cover only the slots to be visited, and a view can write any.
        assert!(
            const { !(Self::SHADOWED && C::A::CLAIMS.write_a_view()) },
            "a type that peeks at what it writes cannot write through a view"
        );
        let own = Unique::new(column::<C::W, C::B>(env.columns));
        // SAFETY: the caller's promise.
        let peeks = C::B::peeks(unsafe { C::K::peeks::<C::A>(env) });
        let cx = Cx::new(env.outlet(), Some(peeks), pass, None);
        Self { sources: (Handles(&env.scene.slots), own, C::A::source(env)), cx }
    }

    /// Calls the type on `target`, if it is there, or for a System once, about `target`.
    #[inline(always)]
    fn one(
        self,
        target: Option<Entity>,
        mut call: impl for<'m> FnMut(&'m mut C::B, Me<'m, C::B>, &mut Cx<'a, C::B>),
    ) {
        // Apart, `sources` can stay in registers even if `cx` is passed to a function.
        let Self { sources, mut cx } = self;
        let owner = if Self::SINGLE { Some(SOLE) } else { target };
        // SAFETY: the turn has the right to the item, and `call` cannot keep it.
        if let Some((_, own, items)) = owner.and_then(|owner| unsafe { sources.one(owner) }) {
            cx.visit(target);
            call(own, C::B::me(items), &mut cx);
        }
    }

    /// Calls the type on each of its entities in `stretch`, in order, or for a System once.
    #[inline(always)]
    pub(crate) fn each(
        self,
        stretch: Option<&Stretch<'_>>,
        mut call: impl for<'m> FnMut(&'m mut C::B, Me<'m, C::B>, &mut Cx<'a, C::B>),
    ) {
        if Self::SINGLE {
            return self.one(None, call);
        }
        let Self { sources, mut cx } = self;
        let all = Stretch { pages: sources.1.column.presence().pages(), places: &Mask::FULL };
        let Stretch { pages, places } = *stretch.unwrap_or(&all);
        for &page in pages {
            let mut mask = *places;
            let cells = sources.page(page, &mut mask);
            // SAFETY: the turn has the right to the items, and `call` cannot keep them.
            unsafe {
                sweep(
                    &sources,
                    cells,
                    mask,
                    (),
                    #[inline(always)]
                    |(), (entity, own, items)| {
                        cx.visit(Some(entity));
                        call(own, C::B::me(items), &mut cx);
                    },
                );
            }
        }
    }
}

/// Runs `work` with a turn. If the type is `SHADOWED`, `work` may visit only `target`, or every
/// entity if that is `None`.
#[inline(always)]
fn take_turn<C: Cast, R>(
    state: &mut State<C::W>,
    target: Option<Entity>,
    work: impl FnOnce(Turn<'_, C>) -> R,
) -> R {
    if Turn::<C>::SHADOWED {
        C::K::cast_shadows::<C::B, C::A>(state, target);
    }
    // SAFETY: `state` is borrowed exclusively, and the shadows are cast.
    let result = work(unsafe { Turn::new(state.env(), None) });
    if Turn::<C>::SHADOWED {
        C::K::lift_shadows::<C::A>(state, target);
    }
    result
}

/// Calls the type on `target`, or on `everyone` that has it.
#[inline(always)]
pub(crate) fn visit<C: Cast>(
    state: &mut State<C::W>,
    target: Option<Entity>,
    everyone: bool,
    call: impl for<'m, 'a> FnMut(&'m mut C::B, Me<'m, C::B>, &mut Cx<'a, C::B>),
) {
    if everyone {
        take_turn::<C, _>(state, None, |turn| turn.each(None, call));
    } else {
        take_turn::<C, _>(state, target, |turn| turn.one(target, call));
    }
}

/// Starts to load what a call of the type on `target` would need.
#[inline(always)]
pub(crate) fn prefetch<C: Cast>(env: Env<'_, C::W>, target: Entity) {
    let own = Unique::new(column::<C::W, C::B>(env.columns));
    (Handles(&env.scene.slots), own, C::A::source(env)).prefetch(target.slot());
}

/// Lends the `T` of `entity` to the host, with an outlet for its guard.
#[inline(always)]
pub(crate) fn lend<W: Schema, T: Listed<W>, R>(
    state: &mut State<W>,
    entity: Entity,
    work: impl FnOnce(&mut T, Outlet<'_, T>) -> R,
) -> Option<R> {
    let env = state.env();
    // SAFETY: `state` is borrowed exclusively, and an outlet gives no access to any column.
    let value = unsafe { Unique::new(column::<W, T>(env.columns)).one(entity)? };
    Some(work(value, env.outlet()))
}
