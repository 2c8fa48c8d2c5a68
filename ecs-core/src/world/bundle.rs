//! Tuples, prefabs and single values, as things to spawn or insert.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use crate::base::facts::Sort;
use crate::base::sets::{Empty, Set};
use crate::base::tuples::for_tuples;
use crate::check::bundles::{Fits, Partial, Singles, Whole};
use crate::engine::schema::{Listed, Schema, Wired};
use crate::logic::marked::Marked;
use crate::logic::roles::Prefab;
use crate::logic::staging::{Buildable, Stage};
use std::any::TypeId;

/// Takes the parts of a bundle.
pub trait Sink<W: Schema> {
    fn part<T: Listed<W>>(&mut self, value: T);
}

/// Looks at the parts of a bundle.
pub trait Inspect<W: Schema> {
    fn part<T: Listed<W>>(&mut self, value: &mut T);

    /// The parts up to the matching `end_state` are those of a state.
    fn begin_state(&mut self) {}

    fn end_state(&mut self, _machine: TypeId, _requires: &[TypeId]) {}
}

/// One value, a prefab, or a tuple of these.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be put in a world",
    label = "not an Attribute, a Behavior or a prefab",
    note = "mark the type `#[attribute]`; a tuple holds up to 16 values, and tuples nest"
)]
pub trait Bundle<W: Schema>: Sized {
    /// The set `S` with this bundle's types added.
    type Added<S: Set>: Set;
    /// The key of the kind whose pages its entities fill. The order of a tuple does not matter.
    const KIND: u64;
    /// Whether it holds only Attributes without hooks.
    const PLAIN: bool;
    /// Whether it is or nests a state.
    const HAS_STATES: bool = false;
    fn unpack(self, sink: &mut impl Sink<W>);
    fn inspect(&mut self, inspect: &mut impl Inspect<W>);
}

/// What [`World::spawn`](crate::World::spawn) takes: an Attribute, a Behavior, a prefab or a tuple
/// of these, in which each Behavior has the Attributes that it requires and no type stands twice.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be spawned in the world `{W}`",
    note = "an entity is made of Attributes and Behaviors that the `#[world]` on `{W}` lists; a resource or System goes to `with`"
)]
pub trait Spawn<W: Schema>: Bundle<W> {}

impl<W: Schema, B: Bundle<W> + Fits<W, B::Added<Empty>, Whole>> Spawn<W> for B {}

/// What [`World::insert`](crate::World::insert) takes: as [`Spawn`], but the entity may provide
/// what the Behaviors require.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be put on an entity of the world `{W}`",
    note = "an entity is made of Attributes and Behaviors that the `#[world]` on `{W}` lists"
)]
pub trait Insert<W: Schema>: Bundle<W> {}

impl<W: Schema, B: Bundle<W> + Fits<W, B::Added<Empty>, Partial>> Insert<W> for B {}

/// Implemented for each set of types that has all the resources and Systems of `W` that cannot be
/// made by default.
pub trait Starts<S: Set> {}

/// What [`World::with`](crate::World::with) takes: a resource, a System or a tuple of these, which
/// includes all that have no default.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource or a System of the world `{W}`",
    note = "`with` takes resources and Systems that the `#[world]` on `{W}` lists; `spawn` takes the rest"
)]
pub trait Supply<W: Schema>: Bundle<W> {}

impl<W, B> Supply<W> for B
where
    W: Schema + Starts<B::Added<Empty>>,
    B: Bundle<W> + Fits<W, B::Added<Empty>, Singles>,
{
}

macro_rules! added {
    ($set:ty;) => { $set };
    ($set:ty; $first:ident $($rest:ident)*) => { $first::Added<added!($set; $($rest)*)> };
}
pub(crate) use added;

macro_rules! tuple_bundle {
    ($($ty:ident $name:ident $at:tt),*) => {
        #[allow(unused_variables)]
        impl<W: Schema, $($ty: Bundle<W>),*> Bundle<W> for ($($ty,)*) {
            type Added<S: Set> = added!(S; $($ty)*);
            const KIND: u64 = 0_u64 $(.wrapping_add($ty::KIND))*;
            const PLAIN: bool = true $(&& $ty::PLAIN)*;
            const HAS_STATES: bool = false $(|| $ty::HAS_STATES)*;

            #[inline(always)]
            fn unpack(self, sink: &mut impl Sink<W>) {
                $(self.$at.unpack(sink);)*
            }

            #[inline]
            fn inspect(&mut self, inspect: &mut impl Inspect<W>) {
                $(self.$at.inspect(inspect);)*
            }
        }
    };
}
tuple_bundle!();
for_tuples!(tuple_bundle);

/// Implements `Bundle` for one stored type.
#[doc(hidden)]
#[macro_export]
macro_rules! __bundle_of_one {
    () => {
        type Added<__S: $crate::__private::Set> = $crate::__private::Added<__W, Self, __S>;
        const KIND: ::core::primitive::u64 = $crate::__private::kind_of::<Self>();
        const PLAIN: ::core::primitive::bool = $crate::__private::is_plain::<Self>();

        #[inline(always)]
        fn unpack(self, __sink: &mut impl $crate::__private::Sink<__W>) {
            $crate::__private::Sink::part(__sink, self);
        }

        #[inline]
        fn inspect(&mut self, __inspect: &mut impl $crate::__private::Inspect<__W>) {
            $crate::__private::Inspect::part(__inspect, self);
        }
    };
}

/// Whether putting a `T` on an entity runs no user code and needs no check.
pub const fn is_plain<T: Marked>() -> bool {
    matches!(T::FACTS.sort, Sort::Attribute) && T::HOOKS.copy.is_none()
}

/// A prefab whose parts `W` lists, and that is whole once it has what it `requires`.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` cannot spawn `{Self}`",
    note = "for `spawns = Definition`, add `definitions` to the `#[world]` on `{W}`"
)]
pub trait Spawnable<W: Schema>: Buildable {}

impl<W: Schema, P: Prefab + Stage + Bundle<W> + Wired<W>> Spawnable<W> for P {}
