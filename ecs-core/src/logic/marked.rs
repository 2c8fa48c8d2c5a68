//! What the macros record about each type that they mark.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::Guard;
use super::cx::Cx;
use super::guarded::Guarded;
use super::outbox::Outlet;
use super::searchable::{Hashable, Keys, Points, Spatial};
use super::views::{View, ViewMut};
use crate::base::entity::Entity;
use crate::base::facts::{Facts, Known, PartFacts};
use crate::base::sets::{Count, Truth, Yes};
use crate::storage::value::Stored;

/// A type with one of the crate's macros on it.
///
/// Anyone can implement this, so memory safety never rests on its items being truthful.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an Attribute, a resource or any other type that a world knows",
    label = "not marked",
    note = "put `#[attribute]`, `#[resource]`, `#[event]`, `#[behavior]`, `#[system]` or `#[prefab]` on its definition"
)]
pub trait Marked: Known + Sized + 'static {
    type Kind: Category;
    /// The `me` of its handlers.
    type Me<'a>;
    /// What it may peek at.
    type Peeks<'a>: Copy;

    const HOOKS: Hooks<Self> = Hooks::NONE;
    /// What a Behavior reads or writes without `Option`, or what a prefab `requires`.
    const NEEDS: &'static [Facts] = &[];
    /// A prefab's fields.
    const PARTS: &'static [PartFacts] = &[];
    /// Whether it has `on` or `intercepts`.
    const REACTS: bool = false;
    /// Builds a unit struct.
    const UNIT: Option<fn() -> Self> = None;
}

impl<T: Marked> Stored for T {
    const BOXED: bool = T::FACTS.boxed;
    const TRACKED: bool = T::HOOKS.points.is_some() || T::HOOKS.keys.is_some();
}

impl PartFacts {
    pub const fn of<T: Marked>() -> Self {
        Self { facts: T::FACTS, needs: T::NEEDS, parts: T::PARTS }
    }
}

type Notify<T> = fn(&T, &T, &mut Cx<'_, T>);

/// What runs around a write, and for a look-up. These are constants, so the calls compile to direct ones or to nothing.
pub struct Hooks<T: Marked> {
    pub(crate) copy: Option<fn(&T) -> T>,
    pub(crate) constrain: Option<fn(&mut T)>,
    pub(crate) notify: Option<Notify<T>>,
    pub(crate) equal: Option<fn(&T, &T) -> bool>,
    pub(crate) points: Option<Points>,
    pub(crate) keys: Option<Keys>,
}

impl<T: Marked> Hooks<T> {
    pub const NONE: Self =
        Self { copy: None, constrain: None, notify: None, equal: None, points: None, keys: None };

    pub const fn copied(self) -> Self
    where
        T: Clone,
    {
        Self { copy: Some(T::clone), ..self }
    }

    pub const fn guarded(self) -> Self
    where
        T: Guard,
    {
        Self { constrain: Some(T::constrain), notify: Some(T::notify), ..self }
    }

    pub const fn watched(self) -> Self
    where
        T: PartialEq,
    {
        Self { equal: Some(T::eq), ..self }
    }

    pub const fn spatial(self) -> Self
    where
        T: Spatial,
    {
        Self { points: Some(Points::of::<T>()), ..self }
    }

    pub const fn indexed(self) -> Self
    where
        T: Hashable,
    {
        Self { keys: Some(Keys::of::<T>()), ..self }
    }
}

/// Runs the guard's `constrain`, if `T` has a guard.
#[inline(always)]
pub(crate) fn constrain<T: Marked>(value: &mut T) {
    if let Some(constrain) = T::HOOKS.constrain {
        constrain(value);
    }
}

mod sealed {
    pub trait Sealed {}
}

/// Whose value is lent, and where its guard's requests go.
type Lender<'a> = (Entity, Outlet<'a>);

/// How a type shows up in `me`.
pub trait Category: sealed::Sealed + 'static {
    /// In a Behavior, under `writes`.
    type Mut<'a, T: Marked>;
    /// In a System, under `reads`.
    type View<'a, T: Marked>;
    /// In a System, under `writes`.
    type ViewMut<'a, T: Marked>;
    /// Whether a Behavior that requires the type has it, if a bundle holds it `C` times.
    type Met<C: Count>: Truth;

    fn lend<'a, T: Marked>(
        value: &'a mut T,
        lender: impl FnOnce() -> Lender<'a>,
    ) -> Self::Mut<'a, T>;
    fn view<T: Marked>(column: View<'_, T>) -> Option<Self::View<'_, T>>;
    fn view_mut<T: Marked>(column: ViewMut<'_, T>) -> Option<Self::ViewMut<'_, T>>;
}

/// Belongs to an entity, and can be written freely.
pub enum Plain {}
/// Belongs to an entity, and is guarded, watched or indexed.
pub enum Checked {}
/// Belongs to the world: a resource, a System or a game-level event.
pub enum Single {}

impl sealed::Sealed for Plain {}
impl sealed::Sealed for Checked {}
impl sealed::Sealed for Single {}

macro_rules! column_views {
    () => {
        type View<'a, T: Marked> = View<'a, T>;
        type ViewMut<'a, T: Marked> = ViewMut<'a, T>;
        type Met<C: Count> = C::Any;

        #[inline(always)]
        fn view<T: Marked>(column: View<'_, T>) -> Option<View<'_, T>> {
            Some(column)
        }

        #[inline(always)]
        fn view_mut<T: Marked>(column: ViewMut<'_, T>) -> Option<ViewMut<'_, T>> {
            Some(column)
        }
    };
}

impl Category for Plain {
    type Mut<'a, T: Marked> = &'a mut T;
    column_views!();

    #[inline(always)]
    fn lend<'a, T: Marked>(value: &'a mut T, _: impl FnOnce() -> Lender<'a>) -> &'a mut T {
        value
    }
}

impl Category for Checked {
    type Mut<'a, T: Marked> = Guarded<'a, T>;
    column_views!();

    #[inline(always)]
    fn lend<'a, T: Marked>(
        value: &'a mut T,
        lender: impl FnOnce() -> Lender<'a>,
    ) -> Guarded<'a, T> {
        Guarded::new(value, lender())
    }
}

impl Category for Single {
    type Mut<'a, T: Marked> = &'a mut T;
    type View<'a, T: Marked> = &'a T;
    type ViewMut<'a, T: Marked> = &'a mut T;
    type Met<C: Count> = Yes;

    #[inline(always)]
    fn lend<'a, T: Marked>(value: &'a mut T, _: impl FnOnce() -> Lender<'a>) -> &'a mut T {
        value
    }

    #[inline(always)]
    fn view<T: Marked>(column: View<'_, T>) -> Option<&T> {
        column.single()
    }

    #[inline(always)]
    fn view_mut<T: Marked>(column: ViewMut<'_, T>) -> Option<&mut T> {
        column.single()
    }
}

pub type Mut<'a, T> = <<T as Marked>::Kind as Category>::Mut<'a, T>;
pub type Viewed<'a, T> = <<T as Marked>::Kind as Category>::View<'a, T>;
pub type ViewedMut<'a, T> = <<T as Marked>::Kind as Category>::ViewMut<'a, T>;
