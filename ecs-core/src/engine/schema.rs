//! What ties the untyped engine to one world type: which type lies in which column.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]
#![allow(unsafe_code)]

use super::hooks::Install;
use super::registry::Registry;
use super::state::{BesideColumns, HasState, State};
use super::wiring::{Channelled, Queueable, Updates, Wiring};
use crate::base::sets::Id;
use crate::logic::builtin::{Attached, Changed, Detached};
use crate::logic::marked::Marked;
use crate::logic::roles::Event;
use crate::storage::column::{Column, UntypedColumn};
use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;

/// What `#[world]` implements.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    note = "a world is a unit struct with `#[world(...)]` on it"
)]
pub trait Schema: Sized + Send + Sync + 'static {
    /// The type in each column.
    const __COLUMNS: &'static [TypeId];

    fn __registry() -> &'static Registry;
    fn __wrap(state: TypedState<Self>) -> Self;
    fn __state(&self) -> &TypedState<Self>;
    fn __state_mut(&mut self) -> &mut TypedState<Self>;
}

/// A type that the world `W` lists. `#[world]` implements it.
///
/// It is the bound for code that is generic over worlds:
///
/// ```
/// # use ecs_core::prelude::*;
/// # #[attribute] struct Position(f32);
/// fn furthest<W: World>(world: &W) -> f32
/// where
///     Position: Listed<W>,
/// {
///     world.query::<&Position>().map(|position| position.0).fold(0.0, f32::max)
/// }
/// # #[world(attributes = Position)] struct Game;
/// # let mut game = Game::new();
/// # game.spawn(Position(3.0));
/// # assert_eq!(furthest(&game), 3.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "the world `{W}` does not list `{Self}`",
    label = "needs `{Self}`",
    note = "add `{Self}` to `attributes`, `resources`, `relations`, `events` or `schedule` in the `#[world]` on `{W}`"
)]
pub trait Listed<W: Schema>: Marked + Wired<W> + Send + Sync {
    #[doc(hidden)]
    const INDEX: u32;
    /// `INDEX` as a type.
    #[doc(hidden)]
    type Id: Id;
}

/// Implemented for each world that lists everything that the type uses.
///
/// A bound on [`Listed`] brings these names in, so a new one must not be one that a game might use.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` cannot list `{Self}`",
    label = "cannot be listed",
    note = "it must be an Attribute, a resource, an event, a Behavior or a System, with an `impl` for each of its `on` and `intercepts`"
)]
pub trait Wired<W: Schema>: Marked {
    /// The checks that had to wait for generic arguments. A world that lists the type runs them.
    const CHECKS: () = ();
    /// The type in its column. Only the library's own types have another than themselves.
    const __COLUMN: TypeId = TypeId::of::<Self>();
    const __INSTALL: Option<Install> = None;

    /// The wiring of an instance of a generic type. Any other has its own in its descriptor.
    fn __wiring<U: Updates<Self>>() -> &'static Wiring {
        Wiring::none()
    }
}

/// An entry of [`Schema::__COLUMNS`]. `Listed` is its one bound, so that a type which cannot be
/// listed fails only there.
pub const fn column_type<W: Schema, T: Listed<W>>() -> TypeId {
    T::__COLUMN
}

/// An event that waits in the queue of `W`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event of the world `{W}`",
    note = "list the event under `events`; for `Changed<T>`, list `T` under `attributes`"
)]
pub trait Queued<W: Schema>: Queueable {}

impl<W: Schema, E: Event + Listed<W>> Queued<W> for E {}
impl<W: Schema, T: Listed<W>> Queued<W> for Changed<T> {}

/// Something that can stand under `on` in the world `W`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event of the world `{W}`",
    note = "list the event under `events`; for `Changed<T>`, list `T` under `attributes`"
)]
pub trait Audible<W: Schema>: Channelled {}

impl<W: Schema, E: Event + Listed<W>> Audible<W> for E {}
impl<W: Schema, T: Listed<W>> Audible<W> for Changed<T> {}
impl<W: Schema> Audible<W> for Attached {}
impl<W: Schema> Audible<W> for Detached {}

/// An event that the world `W` lists under `outputs`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an output of the world `{W}`, so none are kept to drain",
    note = "list `{Self}` under `outputs`, instead of `events`, in the `#[world]` on `{W}`"
)]
pub trait Output<W: Schema> {}

/// A type that names one of the further `schedules` of the world `W`.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` has no schedule named `{Self}`",
    note = "add `schedules = ({Self}: (...))` to the `#[world]` on `{W}`"
)]
pub trait ScheduleOf<W: Schema> {
    #[doc(hidden)]
    const PLACE: usize;
}

/// A member of a group, by its place. `W` is the type that asks, which lets coherence see through
/// the projection in another crate.
pub trait Member<W, const PLACE: usize> {
    type Type;
}

/// The one field of a world: a state whose columns are of the types in `W::__COLUMNS`. So a type's
/// column is at a place that is known at compile time, and needs no check at run time.
pub struct TypedState<W> {
    /// No code in this crate puts a state of other types here.
    pub(crate) state: State,
    world: PhantomData<fn(W) -> W>,
}

impl<W: Schema> TypedState<W> {
    pub(crate) fn new(state: State) -> Self {
        state.expect_columns(W::__COLUMNS);
        Self { state, world: PhantomData }
    }

    /// The index of the column of `T`. `Listed` is a safe trait, so its answer is checked, which
    /// folds away when optimised.
    #[inline(always)]
    fn index<T: Listed<W>>() -> usize {
        if const { W::__COLUMNS[T::INDEX as usize] } != const { TypeId::of::<T>() } {
            misplaced();
        }
        T::INDEX as usize
    }

    #[inline]
    pub(crate) fn column<T: Listed<W>>(&self) -> &Column<T> {
        // SAFETY: the invariant of this type, and the check in `index`.
        unsafe { (*self.state.columns.as_ptr().add(Self::index::<T>())).assume() }
    }

    #[inline]
    pub(crate) fn column_mut<T: Listed<W>>(&mut self) -> &mut Column<T> {
        self.split().0.into_column()
    }

    /// The columns, and all of the state that typed code uses beside them.
    #[inline(always)]
    pub(crate) fn split(&mut self) -> (TypedColumns<'_, W>, BesideColumns<'_>) {
        let (columns, rest) = self.state.split();
        (TypedColumns(columns, PhantomData), rest)
    }
}

#[cold]
#[inline(never)]
fn misplaced() -> ! {
    panic!("a type is not in the column that its `Listed` names")
}

/// The columns of a [`TypedState`].
pub(crate) struct TypedColumns<'a, W>(&'a mut [UntypedColumn], PhantomData<fn(W) -> W>);

impl<'a, W: Schema> TypedColumns<'a, W> {
    #[inline(always)]
    pub(crate) fn into_column<T: Listed<W>>(self) -> &'a mut Column<T> {
        // SAFETY: as in `TypedState::column`.
        unsafe { (*self.0.as_mut_ptr().add(TypedState::<W>::index::<T>())).assume_mut() }
    }

    #[inline(always)]
    pub(crate) fn column<T: Listed<W>>(&mut self) -> &mut Column<T> {
        TypedColumns::<W>(self.0, PhantomData).into_column()
    }
}

impl<W> fmt::Debug for TypedState<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.state.fmt(f)
    }
}

impl<W> HasState for TypedState<W> {
    #[inline(always)]
    fn state(&mut self) -> &mut State {
        &mut self.state
    }
}
