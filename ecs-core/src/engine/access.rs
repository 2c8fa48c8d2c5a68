//! The entries of `reads`, `writes` and `peeks` as types, and the borrows that they stand for.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]
#![allow(unsafe_code)]

use crate::base::entity::Entity;
use crate::base::tuples::{copy, for_tuples};
use crate::logic::marked::{Category, Marked, Mut, Viewed, ViewedMut};
use crate::logic::outbox::{Outbox, Outlet};
use crate::logic::views::{Peek, View, ViewMut, Written};
use crate::mail::timers::Timers;
use crate::storage::column::{Column, UntypedColumn};
use crate::storage::entities::Entities;
use crate::storage::mask::Mask;
use crate::storage::source::{Optional, Peeked, SOLE, Sealed, Shared, Source, Unique};
use crate::storage::value::Stored;
use std::any::TypeId;
use std::marker::PhantomData;

/// What one entry borrows.
#[derive(Clone, Copy)]
pub struct Claim {
    pub(crate) ty: TypeId,
    pub(crate) write: bool,
    /// Whether a call gets more than its own entity's value.
    pub(crate) whole: bool,
    pub(crate) single: bool,
    pub(crate) optional: bool,
    /// Whether a write can lead to a request.
    pub(crate) hooked: bool,
    pub(crate) tracked: bool,
}

impl Claim {
    pub(crate) const fn of<T: Marked>(write: bool, whole: bool, optional: bool) -> Self {
        let (single, hooked) = (T::FACTS.sort.is_single(), write && T::HOOKS.copy.is_some());
        let (ty, tracked) = (TypeId::of::<T>(), T::TRACKED);
        Self { ty, write, whole: whole || single, single, optional, hooked, tracked }
    }
}

/// The claims of a list of entries.
pub enum Claims {
    One(Claim),
    All(&'static [Claims]),
}

impl Claims {
    pub(crate) fn flatten(&self) -> Vec<Claim> {
        match self {
            Self::One(claim) => vec![*claim],
            Self::All(all) => all.iter().flat_map(Self::flatten).collect(),
        }
    }
}

/// A world as logic sees it while it runs: nothing is added to or removed from it meanwhile.
#[derive(Clone, Copy)]
pub struct Env<'a> {
    pub(crate) columns: &'a [UntypedColumn],
    pub(crate) entities: &'a Entities,
    pub(crate) outbox: &'a Outbox,
    pub(crate) timers: &'a Timers,
}

/// Hands out the columns that a world has found for a list of claims, in order.
pub struct Claimed<'a> {
    env: Env<'a>,
    /// The index of the next one.
    next: *const u32,
}

impl<'a> Claimed<'a> {
    #[inline(always)]
    pub(super) fn new(env: Env<'a>, indices: *const u32) -> Self {
        Self { env, next: indices }
    }

    /// The next column, and the outlet of its type.
    ///
    /// # Safety
    /// There is a next index, and it is that of a column of `T`.
    #[inline(always)]
    pub(super) unsafe fn next<T>(&mut self) -> (&'a Column<T>, Outlet<'a>) {
        // SAFETY: the caller's promise.
        unsafe {
            let (index, Env { columns, entities, outbox, timers }) = (*self.next, self.env);
            self.next = self.next.add(1);
            let column = (*columns.as_ptr().add(index as usize)).assume();
            (column, Outlet::new(entities, outbox, timers, index))
        }
    }
}

/// A list of entries, and the borrows that it gives.
pub trait Entries: Sealed + 'static {
    type Items<'a>;
}

pub type ItemsOf<'a, A> = <A as Entries>::Items<'a>;

/// The entries of `reads` and `writes`.
pub trait Access: Entries {
    /// All that `Source` borrows.
    const CLAIMS: Claims;
    type Source<'a>: Source<'a, Item = Self::Items<'a>>;

    /// Whether it writes the type `ty`. The optimiser works this out.
    fn writes(ty: TypeId) -> bool;

    /// # Safety
    /// The next of `columns` are those of `CLAIMS`.
    unsafe fn source<'a>(columns: &mut Claimed<'a>) -> Self::Source<'a>;
}

/// The entries of `peeks`.
pub trait Peeking: Entries {
    const CLAIMS: Claims;

    /// # Safety
    /// The next of `columns` are those of `CLAIMS`. While the peeks live, the only writes are those
    /// of `A`, to slots that have been copied to their column's shadow.
    unsafe fn peeks<'a, A: Access>(columns: &mut Claimed<'a>) -> Self::Items<'a>;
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

        impl<$t> Sealed for $entry<$t> {}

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
        $entry:ident ($write:literal, $whole:literal, $optional:literal) for<$a:lifetime> $source:ty
            = |$column:ident, $outlet:pat_param| $make:expr;
    )*) => {$(
        impl<T: Marked> Access for $entry<T> {
            const CLAIMS: Claims = Claims::One(Claim::of::<T>($write, $whole, $optional));
            type Source<$a> = $source;

            #[inline]
            fn writes(ty: TypeId) -> bool {
                $write && ty == TypeId::of::<T>()
            }

            #[inline]
            unsafe fn source<'a>(columns: &mut Claimed<'a>) -> Self::Source<'a> {
                // SAFETY: the caller's promise.
                let ($column, $outlet) = unsafe { columns.next::<T>() };
                $make
            }
        }
    )*};
}

// The three flags are a claim's `write`, `whole` and `optional`.
access! {
    Reads (false, false, false) for<'a> Own<Shared<'a, T>, T>
        = |column, _| Own(Shared(column), PhantomData);
    MayRead (false, false, true) for<'a> Optional<Own<Shared<'a, T>, T>>
        = |column, _| Optional(Own(Shared(column), PhantomData));
    Writes (true, false, false) for<'a> Own<Written<'a, T>, T>
        = |column, outlet| Own(Written { cells: Unique::new(column), outlet }, PhantomData);
    MayWrite (true, false, true) for<'a> Optional<Own<Written<'a, T>, T>>
        = |column, outlet| Optional(Own(Written { cells: Unique::new(column), outlet }, PhantomData));
    ReadsAll (false, true, false) for<'a> View<'a, T>
        = |column, outlet| View { column, entities: outlet.entities };
    WritesAll (true, true, false) for<'a> WholeMut<'a, T>
        = |column, outlet| WholeMut(Written { cells: Unique::new(column), outlet });
}

impl<T: Marked> Peeking for Peeks<T> {
    const CLAIMS: Claims = Claims::One(Claim::of::<T>(false, true, true));

    #[inline]
    unsafe fn peeks<'a, A: Access>(columns: &mut Claimed<'a>) -> Peek<'a, T> {
        // SAFETY: the caller's promise.
        let (column, outlet) = unsafe { columns.next::<T>() };
        let is_written = A::writes(TypeId::of::<T>());
        let values = Peeked::new(column, if is_written { column.shadow() } else { None });
        Peek(values, is_written, outlet.entities.slots.generations.as_flattened())
    }
}

macro_rules! tuple_access {
    ($($ty:ident $name:ident $at:tt),*) => {
        impl<$($ty: Entries),*> Entries for ($($ty,)*) {
            type Items<'a> = ($($ty::Items<'a>,)*);
        }

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($ty: Access),*> Access for ($($ty,)*) {
            const CLAIMS: Claims = Claims::All(&[$($ty::CLAIMS),*]);
            type Source<'a> = ($($ty::Source<'a>,)*);

            #[inline]
            fn writes(ty: TypeId) -> bool {
                false $(|| $ty::writes(ty))*
            }

            #[inline]
            unsafe fn source<'a>(columns: &mut Claimed<'a>) -> Self::Source<'a> {
                // SAFETY: the caller's promise.
                unsafe { ($($ty::source(columns),)*) }
            }
        }

        #[allow(unused_variables, unused_unsafe, clippy::unused_unit)]
        impl<$($ty: Peeking),*> Peeking for ($($ty,)*) {
            const CLAIMS: Claims = Claims::All(&[$($ty::CLAIMS),*]);

            #[inline]
            unsafe fn peeks<'a, A: Access>(columns: &mut Claimed<'a>) -> Self::Items<'a> {
                // SAFETY: the caller's promise.
                unsafe { ($($ty::peeks::<A>(columns),)*) }
            }
        }
    };
}
tuple_access!();
for_tuples!(tuple_access);

/// `S` at each slot, or at slot 0 for every slot if the world has a single `T`.
pub struct Own<S, T>(S, PhantomData<fn() -> T>);
copy!([S: Copy, T] Own<S, T>);

impl<S, T> Sealed for Own<S, T> {}

impl<S, T: Marked> Own<S, T> {
    const SINGLE: bool = T::FACTS.sort.is_single();
}

impl<'a, S: Source<'a>, T: Marked> Source<'a> for Own<S, T> {
    type Item = S::Item;
    type Page = S::Page;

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
        impl<T: Marked> Sealed for $source<'_, T> {}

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
