//! The bounds that are checked on the set of a bundle's or a query's types.

use crate::base::sets::{Id, Once, Set, Truth, Twice, Yes};
use crate::base::tuples::for_tuples;
use crate::engine::schema::{Listed, Schema};
use crate::logic::marked::{Category, Marked};

pub type Added<W, T, S> = <<T as Listed<W>>::Id as Id>::AddedTo<S>;
pub type CountOf<W, T, S> = <<T as Listed<W>>::Id as Id>::CountIn<S>;

/// What a bundle is for.
pub trait Purpose {
    /// Whether a requirement that the bundle meets or not, as `T` says, is met.
    type Met<T: Truth>: Truth;
}
/// To spawn.
pub enum Whole {}
/// To insert.
pub enum Partial {}
/// To start a world.
pub enum Singles {}

impl Purpose for Whole {
    type Met<T: Truth> = T;
}

impl Purpose for Partial {
    type Met<T: Truth> = Yes;
}

impl Purpose for Singles {
    type Met<T: Truth> = Yes;
}

pub type Met<W, T, S, P> =
    <P as Purpose>::Met<<<T as Marked>::Kind as Category>::Met<CountOf<W, T, S>>>;

/// This part of a bundle, whose types are `S`, suits the purpose `P`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be put in a world",
    label = "not an Attribute, a Behavior or a prefab",
    note = "mark the type `#[attribute]`; a tuple holds up to 16 values, and tuples nest"
)]
pub trait Fits<W: Schema, S: Set, P: Purpose> {}

macro_rules! tuple_fits {
    ($($ty:ident $name:ident $at:tt),*) => {
        impl<W: Schema, S: Set, P: Purpose, $($ty: Fits<W, S, P>),*> Fits<W, S, P> for ($($ty,)*) {}
    };
}
tuple_fits!();
for_tuples!(tuple_fits);

#[diagnostic::on_unimplemented(
    message = "`{Self}` stands twice here, and there is room for only one",
    label = "has two of `{Self}`",
    note = "take one out; to vary a prefab, change its field: `Goblin {{ position, ..Goblin::new() }}`"
)]
pub trait StandsOnce<C> {}

#[diagnostic::do_not_recommend]
impl<T> StandsOnce<Once> for T {}

/// The only one of its type in a bundle whose types are `S`.
pub trait Alone<W, S> {}

impl<T: Listed<W> + StandsOnce<CountOf<W, T, S>>, W: Schema, S: Set> Alone<W, S> for T {}

#[diagnostic::on_unimplemented(
    message = "`{B}` requires `{Self}`, which this entity would lack",
    label = "needs `{Self}`",
    note = "add a `{Self}` beside `{B}`, or have the Behavior declare `Option<{Self}>`"
)]
pub trait RequiredBy<B, M> {}

#[diagnostic::do_not_recommend]
impl<T, B> RequiredBy<B, Yes> for T {}

/// `B` requires this type, and has it in a bundle whose types are `S`.
pub trait Beside<B, W, S, P> {}

impl<T, B, W: Schema, S: Set, P: Purpose> Beside<B, W, S, P> for T where
    T: Listed<W> + RequiredBy<B, Met<W, T, S, P>>
{
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` belongs to an entity, so a world cannot start `with` one",
    label = "not a resource or a System",
    note = "`spawn` it once the world is made"
)]
pub trait OnEntity<P> {}

#[diagnostic::do_not_recommend]
impl<T> OnEntity<Whole> for T {}
#[diagnostic::do_not_recommend]
impl<T> OnEntity<Partial> for T {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` belongs to the world, so an entity cannot have one",
    label = "a resource or a System",
    note = "pass it to `with` when the world is made, or set a resource through `resource_mut`"
)]
pub trait OnWorld<P> {}

#[diagnostic::do_not_recommend]
impl<T> OnWorld<Singles> for T {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has no `Default`, so the world `{W}` cannot start without being given one",
    label = "needs a `{Self}`",
    note = "derive `Default` for `{Self}`, or make the world with `{W}::with(...)` and pass one"
)]
pub trait Supplied<W, S, const HAS_DEFAULT: bool> {}

#[diagnostic::do_not_recommend]
impl<T, W, S> Supplied<W, S, true> for T {}
#[diagnostic::do_not_recommend]
impl<T: Listed<W>, W: Schema, S: Set> Supplied<W, S, false> for T where CountOf<W, T, S>: Present {}

pub trait Present {}
impl Present for Once {}
impl Present for Twice {}

#[diagnostic::on_unimplemented(
    message = "this query borrows `{Self}` as `&mut` and also a second time",
    label = "`{Self}` stands twice",
    note = "name `{Self}` once; a `&mut {Self}` can be read too"
)]
pub trait Unaliased<C> {}

#[diagnostic::do_not_recommend]
impl<T> Unaliased<Once> for T {}

/// The identity, through which an impl can use a private type without naming it in its items.
pub trait Is {
    type It;
    /// The same again, for a bound that must mention `W`.
    type Within<W>;
}

impl<T> Is for T {
    type It = T;
    type Within<W> = T;
}

/// `T`, once the constant has been evaluated.
pub type Passed<T, const CHECKS: usize> = <[(); CHECKS] as Gate<T>>::It;

pub trait Gate<T> {
    type It;
}

impl<T, const CHECKS: usize> Gate<T> for [(); CHECKS] {
    type It = T;
}
