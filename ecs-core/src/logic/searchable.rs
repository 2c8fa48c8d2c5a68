//! What look-ups need of an Attribute, and of the logic that makes them.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::cx::Cx;
use super::declared::PeeksAt;
use super::marked::Marked;
use crate::storage::by_value::{Holding, holding};
use crate::storage::column::tracking::Searched;
use crate::storage::mask::{Mask, PAGE};
use crate::storage::presence::Presence;
use crate::storage::slots::Slots;
use crate::storage::value::ValueRef;
use std::hash::Hash;

/// Says where an Attribute marked `spatial` is.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched by place, since it has no `impl Spatial`",
    label = "not spatial",
    note = "mark it `#[attribute(spatial)]`, and write `impl Spatial for {Self}`"
)]
pub trait Spatial: Marked + IsSpatial {
    /// Its `x`, `y` and `z`, which depend on the value alone. A flat game has 0 for the last.
    fn point(&self) -> [f32; 3];
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has an `impl Spatial` but is not marked `spatial`",
    label = "no look-up would follow its changes",
    note = "write `#[attribute(spatial)]` on `{Self}`"
)]
pub trait IsSpatial {}

/// An Attribute marked `indexed`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be searched by value, since it is not marked `indexed`",
    label = "not indexed",
    note = "write `#[attribute(indexed)]` on `{Self}`"
)]
pub trait Indexed: Marked {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is marked `indexed`, which takes `Clone`, `Eq` and `Hash`",
    label = "cannot be a key",
    note = "add `#[derive(Clone, PartialEq, Eq, Hash)]` to it; to search by a position, mark it `spatial` instead"
)]
pub trait Hashable: Marked + Clone + Eq + Hash + Send + Sync {}

#[diagnostic::do_not_recommend]
impl<T: Marked + Clone + Eq + Hash + Send + Sync> Hashable for T {}

/// The points of one page, by axis and place.
pub(crate) type PagePoints = [[f32; PAGE]; 3];

/// Writes the points of the values at some places of a page.
#[derive(Clone, Copy)]
pub struct Points(pub(crate) fn(Searched<'_>, u32, Mask, &mut PagePoints));

/// Finds the entities that have a value.
#[derive(Clone, Copy)]
pub struct Keys(pub(crate) for<'a> fn(Searched<'a>, &Slots, ValueRef<'_>) -> Holding<'a>);

/// As methods of the type, these are compiled with its own module.
trait Erased: Marked {
    fn points_erased(values: Searched<'_>, page: u32, places: Mask, [x, y, z]: &mut PagePoints)
    where
        Self: Spatial,
    {
        values.for_each_at(page, places, |at, value: &Self| [x[at], y[at], z[at]] = value.point());
    }

    fn holding_erased<'a>(values: Searched<'a>, slots: &Slots, wanted: ValueRef<'_>) -> Holding<'a>
    where
        Self: Hashable,
    {
        holding(values, slots, wanted.get::<Self>())
    }
}

impl<T: Marked> Erased for T {}

impl Points {
    pub(crate) const fn of<T: Spatial>() -> Self {
        Self(T::points_erased)
    }
}

impl Keys {
    pub(crate) const fn of<T: Hashable>() -> Self {
        Self(T::holding_erased)
    }
}

/// How a Behavior has declared an Attribute.
pub enum Peeked {}
/// How a System has: as its entry `AT`, under `reads` or under `writes`.
pub enum Entry<const AT: usize, const WRITES: bool> {}

/// The macro implements it for each entry of a System's `reads` and `writes`. `How` is inferred, and
/// keeps the impls apart where two entries might be one type.
pub trait Sees<T, How>: Marked {}

#[diagnostic::do_not_recommend]
impl<T, B: PeeksAt<T>> Sees<T, Peeked> for B {}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it looks at every entity's `{Self}`",
    label = "not declared",
    note = "add `peeks = {Self}` to the macro on a Behavior, or `reads = {Self}` to that on a System"
)]
pub trait SeenBy<B: Marked, How>: Marked {
    fn searched<'a>(cx: &Cx<'a, B>) -> Searched<'a>;
    fn holders<'a>(cx: &Cx<'a, B>) -> &'a Presence;
}

#[diagnostic::do_not_recommend]
impl<T: Marked, B: Sees<T, How>, How: Way<T, B>> SeenBy<B, How> for T {
    #[inline(always)]
    fn searched<'a>(cx: &Cx<'a, B>) -> Searched<'a> {
        How::searched(cx)
    }

    #[inline(always)]
    fn holders<'a>(cx: &Cx<'a, B>) -> &'a Presence {
        How::holders(cx)
    }
}

pub trait Way<T, B: Marked> {
    fn searched<'a>(cx: &Cx<'a, B>) -> Searched<'a>;
    fn holders<'a>(cx: &Cx<'a, B>) -> &'a Presence;
}

impl<T: Marked, B: PeeksAt<T>> Way<T, B> for Peeked {
    #[inline(always)]
    fn searched<'a>(cx: &Cx<'a, B>) -> Searched<'a> {
        cx.peeked::<T>().expect("a Behavior's context has its peeks").searched()
    }

    #[inline(always)]
    fn holders<'a>(cx: &Cx<'a, B>) -> &'a Presence {
        cx.peeked::<T>().expect("a Behavior's context has its peeks").0.column.presence()
    }
}

impl<T, B: Marked, const AT: usize, const WRITES: bool> Way<T, B> for Entry<AT, WRITES> {
    #[inline(always)]
    fn searched<'a>(cx: &Cx<'a, B>) -> Searched<'a> {
        Searched::viewed(cx.viewed(AT))
    }

    #[inline(always)]
    fn holders<'a>(cx: &Cx<'a, B>) -> &'a Presence {
        cx.viewed(AT).presence()
    }
}

/// The values from before the turn can be had, for a type that has been declared in this way.
#[diagnostic::on_unimplemented(
    message = "`{B}` searches `{T}` and also writes it, so it needs a copy of the old values",
    label = "`{T}` is not `Clone`",
    note = "derive `Clone` for `{T}`"
)]
pub trait Keeps<T, B> {}

#[diagnostic::do_not_recommend]
impl<T, B> Keeps<T, B> for Peeked {}
#[diagnostic::do_not_recommend]
impl<T, B, const AT: usize> Keeps<T, B> for Entry<AT, false> {}
#[diagnostic::do_not_recommend]
impl<T: Clone, B, const AT: usize> Keeps<T, B> for Entry<AT, true> {}
