//! Borrows of whole columns: a System's views, `join`, and a Behavior's peeks.
#![allow(unsafe_code)]

use super::declared::PeekedBy;
use super::iter::{Iter, With, Without};
use super::marked::{Category, Marked, Mut};
use super::outbox::Outlet;
use super::roles::Component;
use crate::base::entity::Entity;
use crate::base::tuples::{copy, for_tuples};
use crate::storage::column::tracking::Searched;
use crate::storage::column::{CellPtr, Column};
use crate::storage::entities::Entities;
use crate::storage::mask::Mask;
use crate::storage::presence::Presence;
use crate::storage::source::{
    Filter, Handles, Optional, Peeked, SOLE, Sealed, Shared, Source, Unique,
};
use std::fmt;
use std::marker::PhantomData;

/// Every entity's `T`, as a System that `reads` it sees them.
pub struct View<'a, T> {
    /// Nothing writes to the column during `'a`.
    pub(crate) column: &'a Column<T>,
    pub(crate) entities: &'a Entities,
}
copy!([T] View<'_, T>);

impl<'a, T: Marked> View<'a, T> {
    /// The `T` of `entity`.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&'a T> {
        self.column.get(self.entities.live_slot(entity)?)
    }

    /// Whether `entity` has a `T`.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.get(entity).is_some()
    }

    /// How many entities have a `T`.
    #[inline]
    pub fn len(&self) -> usize {
        self.column.presence().len()
    }

    /// Whether no entity has a `T`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn single(self) -> Option<&'a T> {
        self.column.get(0)
    }
}

/// Write access to each slot's `T`, through its guard if it has one.
pub struct Written<'a, T: Marked> {
    pub(crate) cells: Unique<'a, T>,
    pub(crate) outlet: Outlet<'a>,
}
copy!([T: Marked] Written<'_, T>);

impl<T: Marked> Sealed for Written<'_, T> {}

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

    #[inline]
    fn page(&self, page: u32, mask: &mut Mask) -> Self::Page {
        (self.cells.page(page, mask), Handles(&self.outlet.entities.slots).page(page, mask))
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

/// Every entity's `T`, as a System that `writes` it sees them.
///
/// It lends `&mut T`, or a [`Guarded<T>`](crate::Guarded) if `T` is guarded, watched or indexed.
pub struct ViewMut<'a, T: Marked> {
    /// Nothing else touches the column's values during `'a`.
    pub(crate) source: Written<'a, T>,
}

impl<'a, T: Marked> ViewMut<'a, T> {
    #[inline]
    fn shared(&self) -> View<'_, T> {
        View { column: self.source.cells.column, entities: self.source.outlet.entities }
    }

    /// The source, with items that live only as long as this borrow.
    #[inline]
    fn reborrow(&self) -> Written<'_, T> {
        self.source
    }

    /// The `T` of `entity`.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.shared().get(entity)
    }

    /// Write access to the `T` of `entity`.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<Mut<'_, T>> {
        self.source.outlet.entities.live_slot(entity)?;
        // SAFETY: the view has the column to itself, and stays borrowed while the item lives.
        unsafe { self.reborrow().one(entity) }
    }

    /// Write access to the `T` of two entities. `None` if either lacks it, or they are the same.
    #[inline]
    pub fn get_pair_mut(&mut self, a: Entity, b: Entity) -> Option<(Mut<'_, T>, Mut<'_, T>)> {
        let entities = self.source.outlet.entities;
        let same = entities.live_slot(a)? == entities.live_slot(b)?;
        let source = self.reborrow();
        // SAFETY: as in `get_mut`, and different slots have different cells.
        if same { None } else { unsafe { Some((source.one(a)?, source.one(b)?)) } }
    }

    /// Whether `entity` has a `T`.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.shared().contains(entity)
    }

    /// How many entities have a `T`.
    #[inline]
    pub fn len(&self) -> usize {
        self.shared().len()
    }

    /// Whether no entity has a `T`.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.shared().is_empty()
    }

    #[inline]
    pub(crate) fn single(self) -> Option<&'a mut T> {
        // SAFETY: the view has the column to itself, and is given up for this one item.
        unsafe { self.source.cells.one(SOLE) }
    }
}

impl<T: Marked + fmt::Debug> fmt::Debug for View<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(join(self)).finish()
    }
}

impl<T: Marked + fmt::Debug> fmt::Debug for ViewMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.shared().fmt(f)
    }
}

/// What [`join`] takes. The borrow that each member holds is the right to its items.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be joined",
    note = "`join` takes `&me.a`, `&mut me.b` for an Attribute under `writes`, `maybe(..)`, `without(..)`, or a tuple of these"
)]
pub trait Join<'a>: Sealed {
    type Source: Source<'a>;
    fn split(self, _: Private) -> (Self::Source, &'a Entities);
}

/// Keeps a method from being called outside the crate.
pub struct Private(());

impl<'a, T: Marked> Join<'a> for &'a View<'_, T> {
    type Source = Shared<'a, T>;

    #[inline]
    fn split(self, _: Private) -> (Self::Source, &'a Entities) {
        (Shared(self.column), self.entities)
    }
}

impl<'a, T: Marked> Join<'a> for &'a ViewMut<'_, T> {
    type Source = Shared<'a, T>;

    #[inline]
    fn split(self, _: Private) -> (Self::Source, &'a Entities) {
        (Shared(self.source.cells.column), self.source.outlet.entities)
    }
}

impl<'a, T: Marked> Join<'a> for &'a mut ViewMut<'_, T> {
    type Source = Written<'a, T>;

    #[inline]
    fn split(self, _: Private) -> (Self::Source, &'a Entities) {
        (self.reborrow(), self.source.outlet.entities)
    }
}

#[must_use = "this does nothing outside a `join`"]
pub struct Maybe<J>(J);

impl<J> Sealed for Maybe<J> {}

impl<'a, J: Join<'a>> Join<'a> for Maybe<J> {
    type Source = Optional<J::Source>;

    #[inline]
    fn split(self, private: Private) -> (Self::Source, &'a Entities) {
        let (source, entities) = self.0.split(private);
        (Optional(source), entities)
    }
}

#[must_use = "this does nothing outside a `join`"]
pub struct Lacking<'a, T>(Filter<'a, false>, &'a Entities, PhantomData<T>);

impl<T> Sealed for Lacking<'_, T> {}

impl<'a, T> Join<'a> for Lacking<'a, T> {
    type Source = Filter<'a, false>;

    #[inline]
    fn split(self, _: Private) -> (Self::Source, &'a Entities) {
        (self.0, self.1)
    }
}

/// Iterates over the entities that are in all of a System's `views`, in slot order.
///
/// `join((&mut me.position, &me.velocity))` yields `(Entity, (&mut Position, &Velocity))`, and
/// `join(&me.velocity)` yields `(Entity, &Velocity)`. See also [`maybe`] and [`without`].
#[inline]
pub fn join<'a, J: Join<'a>>(views: J) -> Iter<'a, (Handles<'a>, J::Source)> {
    let (source, entities) = views.split(Private(()));
    // SAFETY: `views` held borrows for `'a`, exclusive ones where the items are.
    unsafe { Iter::new((Handles(&entities.slots), source), entities, None) }
}

/// In a [`join`], yields an `Option` and so keeps the entities that are not in `view`.
#[inline]
pub fn maybe<'a, J: Join<'a>>(view: J) -> Maybe<J> {
    Maybe(view)
}

/// In a [`join`], keeps only the entities that are not in `view`, and yields `()`.
#[inline]
pub fn without<'a, T: Marked, J: Join<'a, Source = Shared<'a, T>>>(view: J) -> Lacking<'a, T> {
    let (Shared(column), entities) = view.split(Private(()));
    Lacking(Filter(column.presence()), entities, PhantomData)
}

/// Read access to every entity's `T`.
pub struct Peek<'a, T>(
    /// During `'a`, each slot that is being written has a copy in the shadow.
    pub(crate) Peeked<'a, T>,
    /// Whether any slot is.
    pub(crate) bool,
    /// The generation of each slot.
    pub(crate) &'a [u32],
);
copy!([T] Peek<'_, T>);

impl<'a, T: Marked> Peek<'a, T> {
    /// The value of `entity`, if that is alive.
    #[inline(always)]
    pub(crate) fn get(self, entity: Entity) -> Option<&'a T> {
        if self.2.get(entity.slot() as usize) != Some(&entity.generation()) {
            return None;
        }
        // SAFETY: the type's invariant.
        unsafe { self.0.one(entity) }
    }

    #[inline(always)]
    pub(crate) fn searched(self) -> Searched<'a> {
        let column = self.0.column.untyped();
        if self.1 { Searched::shadowed(column) } else { Searched::unwritten(column) }
    }

    /// The whole column, unless the turn writes it.
    #[inline(always)]
    pub(crate) fn unwritten(self) -> Option<&'a Column<T>> {
        Some(self.0.column).filter(|_| !self.1)
    }
}

/// What [`Cx::others`](crate::Cx::others) takes. All its sources only read, through [`Peek`]s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query that `{B}` can run over other entities",
    note = "it is made of `Entity`, `&A`, `Option<_>`, `With<A>`, `Without<A>` and tuples; to change another entity, send it an event"
)]
pub trait PeekQuery<B: Marked>: Sealed {
    type Source<'a>: Source<'a>;
    fn source<'a>(peeks: &B::Peeks<'a>, entities: &'a Entities) -> Self::Source<'a>;
}

#[inline]
pub(crate) fn others<'a, B: Marked, Q: PeekQuery<B>>(
    peeks: &B::Peeks<'a>,
    entities: &'a Entities,
    own: Option<Entity>,
) -> Iter<'a, Q::Source<'a>> {
    // SAFETY: every source of a `PeekQuery` reads through a `Peek`, or reads no values.
    unsafe { Iter::new(Q::source(peeks, entities), entities, own) }
}

impl<B: Marked> PeekQuery<B> for Entity {
    type Source<'a> = Handles<'a>;

    #[inline]
    fn source<'a>(_: &B::Peeks<'a>, entities: &'a Entities) -> Handles<'a> {
        Handles(&entities.slots)
    }
}

impl<B: Marked, T: PeekedBy<B> + Component> PeekQuery<B> for &T {
    type Source<'a> = Peeked<'a, T>;

    #[inline]
    fn source<'a>(peeks: &B::Peeks<'a>, _: &'a Entities) -> Peeked<'a, T> {
        T::peek(peeks).0
    }
}

impl<B: Marked, Q: PeekQuery<B>> PeekQuery<B> for Option<Q> {
    type Source<'a> = Optional<Q::Source<'a>>;

    #[inline]
    fn source<'a>(peeks: &B::Peeks<'a>, entities: &'a Entities) -> Self::Source<'a> {
        Optional(Q::source(peeks, entities))
    }
}

macro_rules! peek_filter {
    ($filter:ident, $present:literal) => {
        impl<B: Marked, T: PeekedBy<B>> PeekQuery<B> for $filter<T> {
            type Source<'a> = Filter<'a, $present>;

            #[inline]
            fn source<'a>(peeks: &B::Peeks<'a>, _: &'a Entities) -> Self::Source<'a> {
                Filter(T::peek(peeks).0.column.presence())
            }
        }
    };
}
peek_filter!(With, true);
peek_filter!(Without, false);

macro_rules! tuple_views {
    ($($ty:ident $name:ident $at:tt),*) => {
        impl<'a, $($ty: Join<'a>),*> Join<'a> for ($($ty,)*) {
            type Source = ($($ty::Source,)*);

            #[inline]
            fn split(self, _: Private) -> (Self::Source, &'a Entities) {
                let parts = ($(self.$at.split(Private(())),)*);
                (($(parts.$at.0,)*), parts.0.1)
            }
        }

        impl<B: Marked, $($ty: PeekQuery<B>),*> PeekQuery<B> for ($($ty,)*) {
            type Source<'a> = ($($ty::Source<'a>,)*);

            #[inline]
            fn source<'a>(peeks: &B::Peeks<'a>, entities: &'a Entities) -> Self::Source<'a> {
                ($($ty::source(peeks, entities),)*)
            }
        }
    };
}
for_tuples!(tuple_views);
