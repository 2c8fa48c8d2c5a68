//! What the macros record about each type that they mark.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use crate::check::sets::{Count, Truth, Yes};
use crate::logic::views::{View, ViewMut};
use crate::run::ports::Outlet;
use crate::{Cx, Entity, Guard, Guarded};

/// A type that the checks have facts about: a marked one, a built-in event, a group or a world.
pub trait Known {
    const FACTS: Facts;
}

/// A type with one of the crate's macros on it.
///
/// Anyone can implement this, so memory safety never rests on its items being truthful.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an Attribute, a resource or any other type that a world knows",
    label = "not marked",
    note = "put `#[attribute]`, `#[resource]`, `#[event]`, `#[behavior]`, `#[system]` or `#[prefab]` on its definition"
)]
pub trait Marked: Known + Sized + 'static {
    type Kind: Kind;
    /// The `me` of its handlers.
    type Me<'a>;
    /// Where its requests go.
    type Ports<'a>: Copy;
    /// What it may peek at.
    type Peeks<'a>: Copy;

    const HOOKS: Hooks<Self> = Hooks::NONE;
    /// What a Behavior reads or writes without `Option`, or what a prefab `requires`.
    const NEEDS: &'static [Facts] = &[];
    /// A prefab's fields.
    const PARTS: &'static [Part] = &[];
    /// Whether it has `on` or `intercepts`.
    const REACTS: bool = false;
    /// Builds a unit struct.
    const UNIT: Option<fn() -> Self> = None;

    /// The identity. It proves that `Ports` can stand in for one with a shorter lifetime.
    fn shorten<'a: 'b, 'b>(ports: Self::Ports<'a>) -> Self::Ports<'b>;
}

/// What a type is, as far as the checks can tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Attribute,
    Resource,
    Behavior,
    System,
    LocalEvent,
    GameEvent,
    /// `Attached` or `Detached`.
    Lifecycle,
    /// `Changed<T>`, and whether `T` is watched.
    Changed(bool),
    Prefab,
    Group,
    World,
    /// A way to share or change state behind a shared reference, and whether it is thread-safe.
    Door(bool),
    Unmarked,
}

impl Sort {
    /// Whether the world has one value of the type, kept in slot 0 of its column.
    #[inline(always)]
    pub(crate) const fn is_single(self) -> bool {
        matches!(self, Self::Resource | Self::System)
    }
}

/// The facts about a type that const code can read.
#[derive(Clone, Copy)]
pub struct Facts {
    /// The name in the source, without generic arguments.
    pub name: &'static str,
    /// The name that saves, files and random streams know it by.
    pub stable_name: &'static str,
    /// A hash of where it is defined. Instances of one generic type share it.
    pub id: u64,
    pub sort: Sort,
    pub generic: bool,
    pub boxed: bool,
}

impl Facts {
    /// The facts of a type that no macro has marked.
    pub const fn foreign(name: &'static str, sort: Sort) -> Self {
        Self { name, stable_name: name, id: 0, sort, generic: true, boxed: false }
    }

    /// Whether a world that lists the type can start without being given one.
    pub const fn starts(self, has_default: bool) -> bool {
        has_default || !self.sort.is_single()
    }
}

/// A field of a prefab.
#[derive(Clone, Copy)]
pub struct Part {
    pub(crate) facts: Facts,
    pub(crate) needs: &'static [Facts],
    pub(crate) parts: &'static [Part],
}

impl Part {
    pub const fn of<T: Marked>() -> Self {
        Self { facts: T::FACTS, needs: T::NEEDS, parts: T::PARTS }
    }
}

type Notify<T> = fn(&T, &T, &mut Cx<'_, T>);

/// What runs around a write. These are constants, so the calls compile to direct ones or to nothing.
pub struct Hooks<T: Marked> {
    pub(crate) copy: Option<fn(&T) -> T>,
    pub(crate) constrain: Option<fn(&mut T)>,
    pub(crate) notify: Option<Notify<T>>,
    pub(crate) equal: Option<fn(&T, &T) -> bool>,
}

impl<T: Marked> Hooks<T> {
    pub const NONE: Self = Self { copy: None, constrain: None, notify: None, equal: None };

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
type Lender<'a, T> = (Entity, Outlet<'a, T>);

/// How a type shows up in `me`.
pub trait Kind: sealed::Sealed + 'static {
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
        lender: impl FnOnce() -> Lender<'a, T>,
    ) -> Self::Mut<'a, T>;
    fn view<T: Marked>(column: View<'_, T>) -> Option<Self::View<'_, T>>;
    fn view_mut<T: Marked>(column: ViewMut<'_, T>) -> Option<Self::ViewMut<'_, T>>;
}

/// Belongs to an entity, and can be written freely.
pub enum Plain {}
/// Belongs to an entity, and is guarded or watched.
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

impl Kind for Plain {
    type Mut<'a, T: Marked> = &'a mut T;
    column_views!();

    #[inline(always)]
    fn lend<'a, T: Marked>(value: &'a mut T, _: impl FnOnce() -> Lender<'a, T>) -> &'a mut T {
        value
    }
}

impl Kind for Checked {
    type Mut<'a, T: Marked> = Guarded<'a, T>;
    column_views!();

    #[inline(always)]
    fn lend<'a, T: Marked>(
        value: &'a mut T,
        lender: impl FnOnce() -> Lender<'a, T>,
    ) -> Guarded<'a, T> {
        Guarded::new(value, lender())
    }
}

impl Kind for Single {
    type Mut<'a, T: Marked> = &'a mut T;
    type View<'a, T: Marked> = &'a T;
    type ViewMut<'a, T: Marked> = &'a mut T;
    type Met<C: Count> = Yes;

    #[inline(always)]
    fn lend<'a, T: Marked>(value: &'a mut T, _: impl FnOnce() -> Lender<'a, T>) -> &'a mut T {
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

pub type Mut<'a, T> = <<T as Marked>::Kind as Kind>::Mut<'a, T>;
pub type Viewed<'a, T> = <<T as Marked>::Kind as Kind>::View<'a, T>;
pub type ViewedMut<'a, T> = <<T as Marked>::Kind as Kind>::ViewMut<'a, T>;
