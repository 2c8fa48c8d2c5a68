//! The iterator that queries and joins share, and their filters.
#![allow(unsafe_code)]

use crate::base::entity::Entity;
use crate::storage::entities::Entities;
use crate::storage::source::{Sealed, Source};
use crate::storage::sweep::Items;
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

/// In a query, keeps only the entities that have a `T`. It yields `()`.
#[derive(Debug)]
pub struct With<T>(PhantomData<T>);

/// In a query, keeps only the entities that have no `T`. It yields `()`.
#[derive(Debug)]
pub struct Without<T>(PhantomData<T>);

impl<T> Sealed for With<T> {}
impl<T> Sealed for Without<T> {}

/// The iterator of a query or a [`join`](crate::join). It visits entities in slot order.
///
/// `for_each`, `fold`, `sum` and their kin run vectorised where the processor allows; a `for` loop
/// takes one item at a time.
#[must_use = "iterators are lazy"]
pub struct Iter<'a, S: Source<'a>>(Items<'a, S>);

impl<'a, S: Source<'a>> Iter<'a, S> {
    /// # Safety
    /// The caller has the right to every item of `source` but `skip`'s, all at once, for `'a`.
    /// With a `skip`, `source` only reads.
    #[inline]
    pub(crate) unsafe fn new(source: S, entities: &'a Entities, skip: Option<Entity>) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { Self::with_those_off(source, entities, skip) }.0.without(&entities.off))
    }

    /// As `new`, with the entities that are switched off.
    ///
    /// # Safety
    /// As for `new`.
    #[inline]
    pub(crate) unsafe fn with_those_off(
        source: S,
        entities: &'a Entities,
        skip: Option<Entity>,
    ) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { Items::new(source, &entities.slots, entities.isa, skip.map(Entity::slot)) })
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
