//! The iterators over what a look-up has found.

use super::by_place::{self, ByDistance, Slots};
use super::{Point, Scope, Spatial};
use crate::base::entity::Entity;
use crate::logic::marked::Marked;
use crate::logic::searchable::{Hashable, Points};
use crate::storage::by_value::{Holding, holding};
use std::fmt;
use std::iter::FusedIterator;
use std::marker::PhantomData;

/// An iterator over the entities that have one value.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct FoundEntities<'a> {
    pub(crate) scope: Scope<'a>,
    pub(crate) holding: Holding<'a>,
}

impl<'a> FoundEntities<'a> {
    #[inline]
    pub(super) fn of<T: Hashable>(scope: Scope<'a>, value: &T) -> Self {
        Self { scope, holding: holding(scope.values, &scope.entities.slots, value) }
    }
}

impl Iterator for FoundEntities<'_> {
    type Item = Entity;

    #[inline]
    fn next(&mut self) -> Option<Entity> {
        self.holding.find(|entity| self.scope.admits(entity.slot()))
    }
}

impl FusedIterator for FoundEntities<'_> {}

impl fmt::Debug for FoundEntities<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

#[inline(always)]
fn item<'a, T: Marked>(scope: &Scope<'a>, slot: u32) -> Option<(Entity, &'a T)> {
    Some((scope.entities.slots.entity(slot), scope.values.get(slot)?))
}

/// An iterator over the entities near a point, with their `T`, in slot order.
#[must_use = "iterators are lazy"]
pub struct Within<'a, T> {
    scope: Scope<'a>,
    slots: Slots,
    done: usize,
    values: PhantomData<&'a T>,
}

impl<'a, T: Spatial> Within<'a, T> {
    #[inline]
    pub(super) fn new(scope: Scope<'a>, point: Point, radius: f32) -> Self {
        let mut within = Self { scope, slots: Slots::new(), done: 0, values: PhantomData };
        by_place::within(&scope, Points::of::<T>(), point, radius, &mut within.slots);
        within
    }
}

impl<'a, T: Marked> Iterator for Within<'a, T> {
    type Item = (Entity, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let slot = *self.slots.get(self.done)?;
        self.done += 1;
        item(&self.scope, slot)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = self.slots.len() - self.done;
        (left, Some(left))
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }
}

impl<T: Marked> ExactSizeIterator for Within<'_, T> {}
impl<T: Marked> FusedIterator for Within<'_, T> {}

/// An iterator over the entities near a point, with their `T`, the nearest first.
#[must_use = "iterators are lazy"]
pub struct Nearest<'a, T>(ByDistance<'a>, PhantomData<&'a T>);

impl<'a, T: Spatial> Nearest<'a, T> {
    #[inline]
    pub(super) fn new(scope: Scope<'a>, point: Point, radius: f32) -> Self {
        Self(ByDistance::new(scope, Points::of::<T>(), point, radius), PhantomData)
    }
}

impl<'a, T: Marked> Iterator for Nearest<'a, T> {
    type Item = (Entity, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().and_then(|slot| item(&self.0.scope, slot))
    }
}

impl<T: Marked> FusedIterator for Nearest<'_, T> {}

macro_rules! debug {
    ($($iterator:ident)*) => {$(
        impl<T> fmt::Debug for $iterator<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($iterator)).finish_non_exhaustive()
            }
        }
    )*};
}
debug!(Within Nearest);
