//! The typed fields of a world, and the way from a type to its field.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]
#![allow(unsafe_code)]

use super::registry::{Registry, Routes};
use super::state::State;
use super::wiring::Wired;
use crate::check::sets::Id;
use crate::marked::Marked;
use crate::run::mail::Lane;
use crate::storage::column::{Cells, Column};
use crate::storage::presence::Presence;
use std::ptr;

/// Something that a world has one of for each type that it lists.
pub trait Family: 'static {
    type Of<T: 'static>: 'static;
    fn make<T: Marked + Send + Sync>() -> Self::Of<T>;
}

/// The family of columns.
pub enum Columns {}

impl Family for Columns {
    type Of<T: 'static> = Column<T>;

    fn make<T: Marked + Send + Sync>() -> Column<T> {
        Column::new()
    }
}

/// The family of the mail's lanes.
pub enum Lanes {}

impl Family for Lanes {
    type Of<T: 'static> = Lane<T>;

    fn make<T: Marked + Send + Sync>() -> Lane<T> {
        Lane::new()
    }
}

/// A struct that is generated with one field for each listed type.
pub trait Table: Sized + 'static {
    type Fields<F: Family>: 'static;
    fn fields<F: Family>() -> Self::Fields<F>;
}

/// What `#[world]` implements.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a world",
    note = "a world is a unit struct with `#[world(...)]` on it"
)]
pub trait Schema:
    Table<Fields<Columns>: Send + Sync, Fields<Lanes>: Send, Fields<Routes<Self>>: Send + Sync>
    + Send
    + Sync
{
    fn __registry() -> &'static Registry<Self>;
    fn __wrap(state: State<Self>) -> Self;
    fn __state(&self) -> &State<Self>;
    fn __state_mut(&mut self) -> &mut State<Self>;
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
    note = "add `{Self}` to `attributes`, `resources`, `events` or `schedule` in the `#[world]` on `{W}`"
)]
pub trait Listed<W: Schema>: Marked + Wired<W> + Send + Sync {
    #[doc(hidden)]
    const INDEX: u32;
    /// Where its column is in `W::Fields<Columns>`.
    #[doc(hidden)]
    const OFFSET: usize;
    /// `INDEX` as a type.
    #[doc(hidden)]
    type Id: Id;
    #[doc(hidden)]
    fn field<F: Family>(fields: &W::Fields<F>) -> &F::Of<Self>;
    /// Never called for `Columns`, so that no code outside the crate can move a column.
    #[doc(hidden)]
    fn field_mut<F: Family>(fields: &mut W::Fields<F>) -> &mut F::Of<Self>;
}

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

/// The column of `T`.
///
/// `Listed` is a safe trait, so its answer is checked: the column must lie inside `columns`, always
/// at the same place. Exclusive access to a world is then exclusive access to each of its columns.
/// The check folds away when optimised.
#[inline]
pub(crate) fn column<W: Schema, T: Listed<W>>(columns: &W::Fields<Columns>) -> &Column<T> {
    const { assert!(T::OFFSET < size_of::<W::Fields<Columns>>()) };
    let column = T::field::<Columns>(columns);
    assert!(ptr::addr_eq(column, ptr::from_ref(columns).wrapping_byte_add(T::OFFSET)));
    column
}

#[inline]
pub(crate) fn column_mut<W: Schema, T: Listed<W>>(
    columns: &mut W::Fields<Columns>,
) -> &mut Column<T> {
    column::<W, T>(columns);
    // SAFETY: `column` has just shown that a `Column<T>` lies there, inside this exclusive borrow.
    unsafe { &mut *ptr::from_mut(columns).byte_add(T::OFFSET).cast() }
}

impl<W: Schema> State<W> {
    /// Which slots have the type `index`.
    #[inline]
    pub(crate) fn presence(&self, index: u32) -> &Presence {
        self.cells(index).presence()
    }

    /// The column of the type `index`.
    #[inline]
    pub(crate) fn cells(&self, index: u32) -> &Cells {
        let offset = self.registry.entry(index).offset;
        // SAFETY: `State::empty` has checked that a column lies at `offset` in these very columns,
        // and a column starts with its cells.
        unsafe { &*ptr::from_ref(&*self.columns).byte_add(offset).cast::<Cells>() }
    }
}
