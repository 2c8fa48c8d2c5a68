//! The entries of `reads`, `writes` and `peeks` as types, and the borrows that they stand for.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]
#![allow(unsafe_code)]

use super::ports::{Env, Outlet};
use crate::Entity;
use crate::logic::views::{Peek, View, ViewMut};
use crate::marked::{Kind, Marked, Mut, Viewed, ViewedMut};
use crate::storage::column::{CellPtr, Column};
use crate::storage::mask::Mask;
use crate::storage::presence::Presence;
use crate::storage::source::{Handles, Optional, Peeked, SOLE, Shared, Source, Unique};
use crate::tuples::{copy, for_tuples};
use crate::world::schema::{Listed, Schema, column, column_mut};
use crate::world::state::State;
use std::marker::PhantomData;

/// What one entry borrows.
#[derive(Clone, Copy)]
pub struct Claim {
    pub(crate) index: u32,
    pub(crate) write: bool,
    /// Whether a call gets more than its own entity's value.
    pub(crate) whole: bool,
    pub(crate) single: bool,
    pub(crate) optional: bool,
    /// Whether a write can lead to a request.
    pub(crate) hooked: bool,
}

/// The claims of a list of entries.
pub enum Claims {
    One(Claim),
    All(&'static [Claims]),
}

impl Claims {
    const fn of<W: Schema, T: Listed<W>>(write: bool, whole: bool, optional: bool) -> Self {
        let (single, hooked) = (T::FACTS.sort.is_single(), write && T::HOOKS.copy.is_some());
        Self::One(Claim {
            index: T::INDEX,
            write,
            whole: whole || single,
            single,
            optional,
            hooked,
        })
    }

    /// How many entries borrow the type `index`, counting only writes or all.
    pub(crate) const fn count(&self, index: u32, only_writes: bool) -> usize {
        match self {
            Self::One(claim) => (claim.index == index && (claim.write || !only_writes)) as usize,
            Self::All(all) => {
                let (mut at, mut count) = (0, 0);
                while at < all.len() {
                    count += all[at].count(index, only_writes);
                    at += 1;
                }
                count
            }
        }
    }

    /// Whether each type that these write is borrowed just once in `all`. Equal types have equal
    /// indices, so this holds up however `Listed` is implemented.
    pub(crate) const fn are_exclusive_in(&self, all: &Self) -> bool {
        match self {
            Self::One(claim) => !claim.write || all.count(claim.index, false) == 1,
            Self::All(each) => {
                let mut at = 0;
                while at < each.len() && each[at].are_exclusive_in(all) {
                    at += 1;
                }
                at == each.len()
            }
        }
    }

    /// Whether these borrow a type that `other` writes.
    pub(crate) const fn overlap_writes_of(&self, other: &Self) -> bool {
        match self {
            Self::One(claim) => other.count(claim.index, true) != 0,
            Self::All(each) => {
                let mut at = 0;
                while at < each.len() && !each[at].overlap_writes_of(other) {
                    at += 1;
                }
                at != each.len()
            }
        }
    }

    /// Whether these write an Attribute through a view of its whole column.
    pub(crate) const fn write_a_view(&self) -> bool {
        match self {
            Self::One(claim) => claim.write && claim.whole && !claim.single,
            Self::All(each) => {
                let mut at = 0;
                while at < each.len() && !each[at].write_a_view() {
                    at += 1;
                }
                at != each.len()
            }
        }
    }

    pub(crate) const fn shared<W: Schema, T: Listed<W>>() -> Self {
        Self::of::<W, T>(false, false, false)
    }

    pub(crate) const fn exclusive<W: Schema, T: Listed<W>>() -> Self {
        Self::of::<W, T>(true, false, false)
    }

    pub(crate) fn list(&self) -> Vec<Claim> {
        match self {
            Self::One(claim) => vec![*claim],
            Self::All(all) => all.iter().flat_map(Self::list).collect(),
        }
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A list of entries, and the borrows that it gives.
pub trait Entries: sealed::Sealed + 'static {
    type Items<'a>;
}

pub type ItemsOf<'a, A> = <A as Entries>::Items<'a>;

/// The entries of `reads` and `writes`, in the world `W`.
pub trait Access<W: Schema>: Entries {
    /// All that `Source` borrows.
    const CLAIMS: Claims;
    type Source<'a>: Source<'a, Item = Self::Items<'a>>;
    fn source(env: Env<'_, W>) -> Self::Source<'_>;
}

/// The entries of `peeks`, in the world `W`.
pub trait Peeking<W: Schema>: Entries {
    const CLAIMS: Claims;

    /// # Safety
    /// While the peeks live, the only writes are those of `A`, to slots that have been copied to
    /// their column's shadow.
    unsafe fn peeks<A: Access<W>>(env: Env<'_, W>) -> Self::Items<'_>;

    /// For each type that `A` writes, copies to its shadow the values that a turn of `B` on
    /// `target`, or on every entity, can write.
    fn cast_shadows<B: Listed<W>, A: Access<W>>(state: &mut State<W>, target: Option<Entity>);

    /// Drops the copies.
    fn lift_shadows<A: Access<W>>(state: &mut State<W>, target: Option<Entity>);
}

/// Builds the `me` and the peeks of a type from the borrows for its entries.
pub trait Assemble<A: Entries, K: Entries>: Marked {
    fn me<'a>(items: A::Items<'a>) -> Self::Me<'a>;
    fn peeks<'a>(items: K::Items<'a>) -> Self::Peeks<'a>;
}

macro_rules! entries {
    ($($(#[$doc:meta])* $entry:ident<$a:lifetime, $t:ident $(: $bound:ident)?> = $item:ty;)*) => {$(
        $(#[$doc])*
        pub struct $entry<$t>(PhantomData<$t>);

        impl<$t> sealed::Sealed for $entry<$t> {}

        impl<$t: 'static $(+ $bound)?> Entries for $entry<$t> {
            type Items<$a> = $item;
        }
    )*};
}

entries! {
    /// A Behavior's `reads = T`.
    Reads<'a, T> = &'a T;
    /// A Behavior's `reads = Option<T>`.
    MayRead<'a, T> = Option<&'a T>;
    /// A Behavior's `writes = T`.
    Writes<'a, T: Marked> = Mut<'a, T>;
    /// A Behavior's `writes = Option<T>`.
    MayWrite<'a, T: Marked> = Option<Mut<'a, T>>;
    /// A Behavior's `peeks = T`.
    Peeks<'a, T> = Peek<'a, T>;
    /// A System's `reads = T`.
    ReadsAll<'a, T: Marked> = Viewed<'a, T>;
    /// A System's `writes = T`.
    WritesAll<'a, T: Marked> = ViewedMut<'a, T>;
}

macro_rules! access {
    ($(
        $entry:ident ($($claim:literal),*) for<$a:lifetime> $source:ty
            = |$env:ident| $make:expr;
    )*) => {$(
        impl<W: Schema, T: Listed<W>> Access<W> for $entry<T> {
            const CLAIMS: Claims = Claims::of::<W, T>($($claim),*);
            type Source<$a> = $source;

            #[inline]
            fn source($env: Env<'_, W>) -> Self::Source<'_> {
                $make
            }
        }
    )*};
}

// The three flags are a claim's `write`, `whole` and `optional`.
access! {
    Reads (false, false, false) for<'a> Own<Shared<'a, T>, T>
        = |env| Own(Shared(column::<W, T>(env.columns)), PhantomData);
    MayRead (false, false, true) for<'a> Optional<Own<Shared<'a, T>, T>>
        = |env| Optional(Reads::<T>::source(env));
    Writes (true, false, false) for<'a> Own<Written<'a, T>, T>
        = |env| Own(Written::new(env), PhantomData);
    MayWrite (true, false, true) for<'a> Optional<Own<Written<'a, T>, T>>
        = |env| Optional(Writes::<T>::source(env));
    ReadsAll (false, true, false) for<'a> View<'a, T>
        = |env| View { column: column::<W, T>(env.columns), scene: env.scene };
    WritesAll (true, true, false) for<'a> WholeMut<'a, T>
        = |env| WholeMut(Written::new(env));
}

impl<W: Schema, T: Listed<W>> Peeking<W> for Peeks<T> {
    const CLAIMS: Claims = Claims::of::<W, T>(false, true, true);

    #[inline]
    unsafe fn peeks<A: Access<W>>(env: Env<'_, W>) -> Peek<'_, T> {
        let column = column::<W, T>(env.columns);
        let written = const { A::CLAIMS.count(T::INDEX, true) != 0 };
        Peek(Peeked { column, shadow: if written { column.shadow() } else { None } })
    }

    fn cast_shadows<B: Listed<W>, A: Access<W>>(state: &mut State<W>, target: Option<Entity>) {
        if const { A::CLAIMS.count(T::INDEX, true) == 0 } {
            return;
        }
        assert!(!T::FACTS.sort.is_single(), "a resource cannot be peeked at");
        let copy = state.registry.route::<T>().copy;
        let copy =
            copy.expect("an Attribute that one Behavior peeks at and writes must be `Clone`");
        let taken = column_mut::<W, T>(&mut state.columns).shadow_mut().take();
        let mut shadow = taken.unwrap_or_else(|| Box::new(Column::new()));
        // It is not empty if the last turn panicked.
        shadow.clear();
        let values = column::<W, T>(&state.columns);
        let mut cast = |slot| {
            if let Some(value) = values.get(slot) {
                shadow.insert(slot, copy(value), || ());
            }
        };
        match target {
            Some(entity) => cast(entity.slot()),
            None => column::<W, B>(&state.columns).presence().slots().for_each(cast),
        }
        *column_mut::<W, T>(&mut state.columns).shadow_mut() = Some(shadow);
    }

    fn lift_shadows<A: Access<W>>(state: &mut State<W>, target: Option<Entity>) {
        if const { A::CLAIMS.count(T::INDEX, true) != 0 }
            && let Some(shadow) = column_mut::<W, T>(&mut state.columns).shadow_mut()
        {
            match target {
                Some(entity) => shadow.discard(entity.slot()),
                None => shadow.clear(),
            }
        }
    }
}

macro_rules! tuple_access {
    ($($ty:ident $name:ident $at:tt),*) => {
        impl<$($ty),*> sealed::Sealed for ($($ty,)*) {}

        impl<$($ty: Entries),*> Entries for ($($ty,)*) {
            type Items<'a> = ($($ty::Items<'a>,)*);
        }

        #[allow(unused_variables, clippy::unused_unit)]
        impl<W: Schema, $($ty: Access<W>),*> Access<W> for ($($ty,)*) {
            const CLAIMS: Claims = Claims::All(&[$($ty::CLAIMS),*]);
            type Source<'a> = ($($ty::Source<'a>,)*);

            #[inline]
            fn source(env: Env<'_, W>) -> Self::Source<'_> {
                ($($ty::source(env),)*)
            }
        }

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<W: Schema, $($ty: Peeking<W>),*> Peeking<W> for ($($ty,)*) {
            const CLAIMS: Claims = Claims::All(&[$($ty::CLAIMS),*]);

            #[inline]
            unsafe fn peeks<A: Access<W>>(env: Env<'_, W>) -> Self::Items<'_> {
                // SAFETY: the caller's promise.
                unsafe { ($($ty::peeks::<A>(env),)*) }
            }

            fn cast_shadows<B: Listed<W>, A: Access<W>>(state: &mut State<W>, target: Option<Entity>) {
                $($ty::cast_shadows::<B, A>(state, target);)*
            }

            fn lift_shadows<A: Access<W>>(state: &mut State<W>, target: Option<Entity>) {
                $($ty::lift_shadows::<A>(state, target);)*
            }
        }
    };
}
tuple_access!();
for_tuples!(tuple_access);

/// Write access to each slot's `T`, through its guard if it has one.
pub struct Written<'a, T: Marked> {
    pub(crate) cells: Unique<'a, T>,
    pub(crate) outlet: Outlet<'a, T>,
}
copy!([T: Marked] Written<'_, T>);

impl<'a, T: Marked> Written<'a, T> {
    #[inline]
    fn new<W: Schema>(env: Env<'a, W>) -> Self
    where
        T: Listed<W>,
    {
        Self { cells: Unique::new(column::<W, T>(env.columns)), outlet: env.outlet() }
    }

    /// The same source, with items that live only as long as this borrow.
    #[inline]
    pub(crate) fn reborrow<'b>(&'b self) -> Written<'b, T> {
        let Outlet { scene, desk, ports, own, dt } = self.outlet;
        let outlet = Outlet { scene, desk, ports: T::shorten(ports), own, dt };
        Written { cells: self.cells, outlet }
    }
}

impl<'a, T: Marked> Source<'a> for Written<'a, T> {
    type Item = Mut<'a, T>;
    type Page = (CellPtr<T>, <Handles<'a> as Source<'a>>::Page);

    #[inline]
    fn narrowest(&self) -> Option<&'a Presence> {
        self.cells.narrowest()
    }

    #[inline]
    unsafe fn rebase(&mut self, visit: &mut impl FnMut(&mut *mut u8, usize)) {
        // SAFETY: the caller's promise.
        unsafe { self.cells.rebase(visit) }
    }

    #[inline(always)]
    fn prefetch(&self, slot: u32) {
        self.cells.prefetch(slot);
    }

    #[inline]
    fn page(&self, page: u32, mask: &mut Mask) -> Self::Page {
        (self.cells.page(page, mask), Handles(&self.outlet.scene.slots).page(page, mask))
    }

    #[inline(always)]
    unsafe fn item(&self, page: &Self::Page, place: usize) -> Self::Item {
        // SAFETY: the caller's promise.
        let value = unsafe { self.cells.item(&page.0, place) };
        T::Kind::lend(
            value,
            #[inline(always)]
            || (Handles::at(page.1, place), self.outlet),
        )
    }

    #[inline]
    unsafe fn one(&self, entity: Entity) -> Option<Self::Item> {
        // SAFETY: the caller's promise.
        let value = unsafe { self.cells.one(entity)? };
        Some(T::Kind::lend(value, || (entity, self.outlet)))
    }
}

/// `S` at each slot, or at slot 0 for every slot if the world has a single `T`.
pub struct Own<S, T>(S, PhantomData<fn() -> T>);
copy!([S: Copy, T] Own<S, T>);

impl<S, T: Marked> Own<S, T> {
    const SINGLE: bool = T::FACTS.sort.is_single();
}

impl<'a, S: Source<'a>, T: Marked> Source<'a> for Own<S, T> {
    type Item = S::Item;
    type Page = S::Page;

    #[inline(always)]
    fn prefetch(&self, slot: u32) {
        if !Self::SINGLE {
            self.0.prefetch(slot);
        }
    }

    #[inline]
    fn page(&self, page: u32, mask: &mut Mask) -> S::Page {
        if !Self::SINGLE {
            return self.0.page(page, mask);
        }
        let mut present = Mask::FULL;
        let first = self.0.page(0, &mut present);
        if !present.has(0) {
            *mask = Mask::EMPTY;
        }
        first
    }

    #[inline(always)]
    unsafe fn item(&self, page: &S::Page, place: usize) -> S::Item {
        // SAFETY: for a single value, `page` left a place only if place 0 is present.
        unsafe { self.0.item(page, if Self::SINGLE { 0 } else { place }) }
    }

    #[inline]
    unsafe fn one(&self, entity: Entity) -> Option<S::Item> {
        // SAFETY: the caller's promise.
        unsafe { self.0.one(if Self::SINGLE { SOLE } else { entity }) }
    }
}

/// A view of the whole column, for any slot.
pub struct WholeMut<'a, T: Marked>(Written<'a, T>);
copy!([T: Marked] WholeMut<'_, T>);

macro_rules! whole_source {
    ($source:ident, $item:ident, |$this:ident| $view:expr) => {
        impl<'a, T: Marked> Source<'a> for $source<'a, T> {
            type Item = $item<'a, T>;
            type Page = ();

            /// A System has no per-entity pass, so a view offers nothing to one.
            fn page(&self, _: u32, mask: &mut Mask) {
                *mask = Mask::EMPTY;
            }

            unsafe fn item(&self, (): &(), _: usize) -> Self::Item {
                unreachable!("the mask is empty")
            }

            #[inline]
            unsafe fn one(&self, _: Entity) -> Option<Self::Item> {
                let $this = *self;
                $view
            }
        }
    };
}
whole_source!(View, Viewed, |view| T::Kind::view(view));
whole_source!(WholeMut, ViewedMut, |whole| T::Kind::view_mut(ViewMut { source: whole.0 }));
