//! The host's queries, and the iterator that they share with joins.
#![allow(unsafe_code)]

use super::bundle::added;
use super::schema::{Columns, Listed, Schema, column};
use super::state::{Scene, State};
use crate::check::sets::{Added, CountOf, Empty, Set, Unaliased};
use crate::run::access::Claims;
use crate::storage::source::{Filter, Handles, Optional, Shared, Source, Unique};
use crate::storage::sweep::Items;
use crate::tuples::for_tuples;
use crate::{Component, Entity, PlainAttribute};
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

/// In a query, keeps only the entities that have a `T`. It yields `()`.
#[derive(Debug)]
pub struct With<T>(PhantomData<T>);

/// In a query, keeps only the entities that have no `T`. It yields `()`.
#[derive(Debug)]
pub struct Without<T>(PhantomData<T>);

/// The iterator of a query or a [`join`](crate::join). It visits entities in slot order.
///
/// `for_each`, `fold`, `sum` and their kin run vectorised where the processor allows; a `for` loop
/// takes one item at a time.
#[must_use = "iterators are lazy"]
pub struct Iter<'a, S: Source<'a>>(Items<'a, S>);

impl<'a, S: Source<'a>> Iter<'a, S> {
    /// # Safety
    /// The caller has the right to every item of `source` but `skip`'s, all at once, for `'a`.
    #[inline]
    pub(crate) unsafe fn new(source: S, scene: &'a Scene, skip: Option<Entity>) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { Items::new(source, &scene.slots, scene.isa, skip.map(Entity::slot)) })
    }
}

impl<'a, S: Source<'a>> Iterator for Iter<'a, S> {
    type Item = S::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<S::Item> {
        self.0.next()
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    #[inline(always)]
    fn fold<A, F: FnMut(A, S::Item) -> A>(self, first: A, visit: F) -> A {
        self.0.fold(first, visit)
    }
}

impl<'a, S: Source<'a>> FusedIterator for Iter<'a, S> {}

impl<'a, S: Source<'a>> fmt::Debug for Iter<'a, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Iter").finish_non_exhaustive()
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query",
    note = "a query is made of `Entity`, `&A`, `&mut A`, `Option<_>`, `With<A>`, `Without<A>` and tuples"
)]
pub trait Query<W: Schema> {
    /// All that `Source` borrows.
    const CLAIMS: Claims;
    /// The set `S` with the borrowed types added.
    type Added<S: Set>: Set;
    type Source<'a>: Source<'a>;
    fn source<'a>(columns: &'a W::Fields<Columns>, scene: &'a Scene) -> Self::Source<'a>;
}

#[diagnostic::on_unimplemented(
    message = "`query` only reads, but this one has `{Self}`",
    note = "use `query_mut`"
)]
pub trait ReadOnly {}

/// Each type that the query borrows as `&mut` stands once in `S`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a query")]
pub trait Exclusive<W: Schema, S: Set> {}

/// A query that borrows no type twice if it borrows it as `&mut`.
///
/// Only code that is generic over worlds needs to name this, as in
/// `for<'a> (&'a mut Position, &'a Velocity): Disjoint<W>`.
pub trait Disjoint<W: Schema> {}

impl<W: Schema, Q: Query<W> + Exclusive<W, Q::Added<Empty>>> Disjoint<W> for Q {}

impl<W: Schema> State<W> {
    #[inline]
    pub(crate) fn query<Q: Query<W> + ReadOnly>(&self) -> Iter<'_, Q::Source<'_>> {
        // SAFETY: the items only read, and `self` stays borrowed.
        unsafe { Iter::new(Q::source(&self.columns, &self.scene), &self.scene, None) }
    }

    #[inline]
    pub(crate) fn query_mut<Q: Query<W>>(&mut self) -> Iter<'_, Q::Source<'_>> {
        // `Disjoint` gives the message. Safety cannot rest on it, since it trusts `Listed::Id`.
        const { assert!(Q::CLAIMS.are_exclusive_in(&Q::CLAIMS), "the query aliases a `&mut`") };
        // SAFETY: no two items alias, and `self` stays borrowed exclusively.
        unsafe { Iter::new(Q::source(&self.columns, &self.scene), &self.scene, None) }
    }
}

macro_rules! query {
    ($(
        [$($generics:tt)*] $query:ty: $claims:expr, $added:ty, for<$a:lifetime> $source:ty
            = |$columns:pat_param, $scene:pat_param| $make:expr;
    )*) => {$(
        impl<W: Schema, $($generics)*> Query<W> for $query {
            const CLAIMS: Claims = $claims;
            type Added<S: Set> = $added;
            type Source<$a> = $source;

            #[inline]
            fn source<'a>($columns: &'a W::Fields<Columns>, $scene: &'a Scene) -> Self::Source<'a> {
                $make
            }
        }
    )*};
}

query! {
    [] Entity: Claims::All(&[]), S, for<'a> Handles<'a> = |_, scene| Handles(&scene.slots);
    [T: Component + Listed<W>] &T: Claims::shared::<W, T>(), Added<W, T, S>, for<'a> Shared<'a, T>
        = |columns, _| Shared(column::<W, T>(columns));
    [T: PlainAttribute + Listed<W>] &mut T:
        Claims::exclusive::<W, T>(), Added<W, T, S>, for<'a> Unique<'a, T>
        = |columns, _| Unique::new(column::<W, T>(columns));
    [Q: Query<W>] Option<Q>: Q::CLAIMS, Q::Added<S>, for<'a> Optional<Q::Source<'a>>
        = |columns, scene| Optional(Q::source(columns, scene));
    [T: Component + Listed<W>] With<T>: Claims::All(&[]), S, for<'a> Filter<'a, true>
        = |columns, _| Filter(column::<W, T>(columns).presence());
    [T: Component + Listed<W>] Without<T>: Claims::All(&[]), S, for<'a> Filter<'a, false>
        = |columns, _| Filter(column::<W, T>(columns).presence());
}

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
                Claims::All(&[$($ty::CLAIMS),*]), added!(S; $($ty)*), for<'a> ($($ty::Source<'a>,)*)
                = |columns, scene| ($($ty::source(columns, scene),)*);
        }

        impl<$($ty: ReadOnly),*> ReadOnly for ($($ty,)*) {}
        impl<W: Schema, S: Set, $($ty: Exclusive<W, S>),*> Exclusive<W, S> for ($($ty,)*) {}
    };
}
for_tuples!(tuple_query);
