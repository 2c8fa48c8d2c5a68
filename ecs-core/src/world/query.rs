//! The host's queries.
#![allow(unsafe_code)]

use super::bundle::added;
use crate::base::entity::Entity;
use crate::base::sets::{Empty, Set};
use crate::base::tuples::for_tuples;
use crate::check::bundles::{Added, CountOf, Unaliased};
use crate::engine::schema::{Listed, Schema, TypedState};
use crate::logic::iter::{Iter, With, Without};
use crate::logic::roles::{Component, PlainAttribute};
use crate::storage::column::UntypedColumn;
use crate::storage::source::{Filter, Handles, Optional, Sealed, Shared, Source, Unique};
use crate::storage::value::Stored;

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    note = "a query is made of `Entity`, `&A`, `&mut A`, `Option<_>`, `With<A>`, `Without<A>` and tuples"
)]
pub trait Query<W: Schema>: Sealed {
    /// All that `Source` borrows.
    const BORROWED: Borrowed;
    /// Whether it may write an Attribute that has an index.
    const WRITES_TRACKED: bool = Self::BORROWED.writes_tracked();
    /// The set `S` with the borrowed types added.
    type Added<S: Set>: Set;
    type Source<'a>: Source<'a>;
    fn source(world: &TypedState<W>) -> Self::Source<'_>;
}

#[diagnostic::on_unimplemented(
    message = "`query` only reads, but this one has `{Self}`",
    note = "use `query_mut`"
)]
pub trait ReadOnly: NeverWrites {}

/// Seals [`ReadOnly`]. Never export it.
pub trait NeverWrites {}

/// Each type that the query borrows as `&mut` stands once in `S`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a query")]
pub trait Exclusive<W: Schema, S: Set> {}

/// A query that borrows no type twice if it borrows it as `&mut`.
///
/// Only code that is generic over worlds needs to name this, as in
/// `for<'a> (&'a mut Position, &'a Velocity): Disjoint<W>`.
pub trait Disjoint<W: Schema> {}

impl<W: Schema, Q: Query<W> + Exclusive<W, Q::Added<Empty>>> Disjoint<W> for Q {}

/// What a query borrows.
pub enum Borrowed {
    /// The index of a type, and whether it is borrowed as `&mut`, and if so whether it is tracked.
    One(u32, bool, bool),
    All(&'static [Borrowed]),
}

impl Borrowed {
    /// How often the type `wanted` is borrowed.
    const fn count(&self, wanted: u32) -> usize {
        match self {
            Self::One(index, ..) => (*index == wanted) as usize,
            Self::All([]) => 0,
            Self::All([first, rest @ ..]) => first.count(wanted) + Self::All(rest).count(wanted),
        }
    }

    const fn writes_tracked(&self) -> bool {
        match self {
            Self::One(.., is_tracked) => *is_tracked,
            Self::All([]) => false,
            Self::All([first, rest @ ..]) => {
                first.writes_tracked() || Self::All(rest).writes_tracked()
            }
        }
    }

    /// Makes the next look-up in each column that this writes catch up with what has been lent by then.
    fn outdate(&self, columns: &mut [UntypedColumn]) {
        match self {
            Self::One(index, _, true) => columns[*index as usize].end_lending(),
            Self::One(..) => {}
            Self::All(all) => all.iter().for_each(|one| one.outdate(columns)),
        }
    }

    /// Whether each type that this borrows as `&mut` is borrowed just once in `all`. Equal types have
    /// equal indices, so this holds up however `Listed` is implemented.
    const fn is_exclusive_in(&self, all: &Self) -> bool {
        match self {
            Self::One(index, writes, _) => !*writes || all.count(*index) == 1,
            Self::All([]) => true,
            Self::All([first, rest @ ..]) => {
                first.is_exclusive_in(all) && Self::All(rest).is_exclusive_in(all)
            }
        }
    }
}

#[inline]
pub(super) fn query<W: Schema, Q: Query<W> + ReadOnly>(
    world: &TypedState<W>,
) -> Iter<'_, Q::Source<'_>> {
    // SAFETY: the items only read, and `world` stays borrowed.
    unsafe { Iter::new(Q::source(world), &world.state.entities, None) }
}

#[inline]
pub(crate) fn query_all<W: Schema, Q: Query<W> + ReadOnly>(
    world: &TypedState<W>,
) -> Iter<'_, Q::Source<'_>> {
    // SAFETY: as in `query`.
    unsafe { Iter::with_those_off(Q::source(world), &world.state.entities, None) }
}

#[inline]
pub(super) fn query_mut<W: Schema, Q: Query<W>>(
    world: &mut TypedState<W>,
) -> Iter<'_, Q::Source<'_>> {
    // `Disjoint` gives the message. Safety cannot rest on it, since it trusts `Listed::Id`.
    const { assert!(Q::BORROWED.is_exclusive_in(&Q::BORROWED), "the query aliases a `&mut`") };
    if Q::WRITES_TRACKED {
        Q::BORROWED.outdate(&mut world.state.columns);
    }
    // SAFETY: no two items alias, and `world` stays borrowed exclusively.
    unsafe { Iter::new(Q::source(world), &world.state.entities, None) }
}

macro_rules! query {
    ($(
        [$($generics:tt)*] $query:ty: $borrowed:expr, $added:ty, for<$a:lifetime> $source:ty
            = |$world:ident| $make:expr;
    )*) => {$(
        impl<W: Schema, $($generics)*> Query<W> for $query {
            const BORROWED: Borrowed = $borrowed;
            type Added<S: Set> = $added;
            type Source<$a> = $source;

            #[inline]
            fn source($world: &TypedState<W>) -> Self::Source<'_> {
                $make
            }
        }
    )*};
}

query! {
    [] Entity: Borrowed::All(&[]), S, for<'a> Handles<'a> = |world| Handles(&world.state.entities.slots);
    [T: Component + Listed<W>] &T: Borrowed::One(T::INDEX, false, false), Added<W, T, S>, for<'a> Shared<'a, T>
        = |world| Shared(world.column::<T>());
    [T: PlainAttribute + Listed<W>] &mut T:
        Borrowed::One(T::INDEX, true, T::TRACKED), Added<W, T, S>, for<'a> Unique<'a, T>
        = |world| Unique::new(world.column::<T>());
    [Q: Query<W>] Option<Q>: Q::BORROWED, Q::Added<S>, for<'a> Optional<Q::Source<'a>>
        = |world| Optional(Q::source(world));
    [T: Component + Listed<W>] With<T>: Borrowed::All(&[]), S, for<'a> Filter<'a, true>
        = |world| Filter(world.column::<T>().presence());
    [T: Component + Listed<W>] Without<T>: Borrowed::All(&[]), S, for<'a> Filter<'a, false>
        = |world| Filter(world.column::<T>().presence());
}

impl NeverWrites for Entity {}
impl<T> NeverWrites for &T {}
impl<Q: ReadOnly> NeverWrites for Option<Q> {}
impl<T> NeverWrites for With<T> {}
impl<T> NeverWrites for Without<T> {}

impl ReadOnly for Entity {}
impl<T> ReadOnly for &T {}
impl<Q: ReadOnly> ReadOnly for Option<Q> {}
impl<T> ReadOnly for With<T> {}
impl<T> ReadOnly for Without<T> {}

impl<W: Schema, S: Set> Exclusive<W, S> for Entity {}
impl<W: Schema, S: Set, T> Exclusive<W, S> for &T {}
impl<W: Schema, S: Set, T: Listed<W> + Unaliased<CountOf<W, T, S>>> Exclusive<W, S> for &mut T {}
impl<W: Schema, S: Set, Q: Exclusive<W, S>> Exclusive<W, S> for Option<Q> {}
impl<W: Schema, S: Set, T> Exclusive<W, S> for With<T> {}
impl<W: Schema, S: Set, T> Exclusive<W, S> for Without<T> {}

macro_rules! tuple_query {
    ($($ty:ident $name:ident $at:tt),*) => {
        query! {
            [$($ty: Query<W>),*] ($($ty,)*):
                Borrowed::All(&[$($ty::BORROWED),*]), added!(S; $($ty)*), for<'a> ($($ty::Source<'a>,)*)
                = |world| ($($ty::source(world),)*);
        }

        impl<$($ty: ReadOnly),*> NeverWrites for ($($ty,)*) {}
        impl<$($ty: ReadOnly),*> ReadOnly for ($($ty,)*) {}
        impl<W: Schema, S: Set, $($ty: Exclusive<W, S>),*> Exclusive<W, S> for ($($ty,)*) {}
    };
}
for_tuples!(tuple_query);
