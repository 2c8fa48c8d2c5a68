//! One trait for each thing that a type can declare. A missing declaration fails its bound, with
//! the message given here.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::marked::{Checked, Marked, Plain, Single};
use super::views::Peek;
use crate::base::tuples::for_tuples;

#[diagnostic::on_unimplemented(
    message = "`{Self}` has an `impl On<{E}>` but does not subscribe to `{E}`",
    label = "this handler would never run",
    note = "add `on = {E}` to the macro on `{Self}`"
)]
pub trait Subscribes<E> {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has an `impl Intercept<{E}>` but does not declare it",
    label = "this interceptor would never run",
    note = "add `intercepts = {E}` to the macro on `{Self}`"
)]
pub trait Intercepts<E> {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has an `impl Guard` but is not marked `guarded`",
    label = "this guard would never run",
    note = "write `#[attribute(guarded)]` on `{Self}`"
)]
pub trait IsGuarded {}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it posts `{Self}`",
    label = "undeclared event",
    note = "add `posts = {Self}` to the macro on `{B}`"
)]
pub trait PostedBy<B: Marked>: Marked {
    const PORT: usize;
}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it inserts or removes `{Self}`",
    label = "undeclared Attribute",
    note = "add `inserts = {Self}` to the macro on `{B}`; a Behavior is attached by applying a prefab"
)]
pub trait InsertedBy<B: Marked>: Marked {
    const PORT: usize;
}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it spawns or applies `{Self}`",
    label = "undeclared prefab",
    note = "mark a struct `#[prefab]`, and add it under `spawns` to the macro on `{B}`"
)]
pub trait SpawnedBy<B: Marked>: Marked {
    const PORT: usize;
}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it peeks at `{Self}`",
    label = "not declared",
    note = "add `peeks = {Self}` to the macro on `{B}`; for an Attribute, a System uses `reads` instead"
)]
pub trait PeekedBy<B: Marked>: Marked {
    fn peek<'a>(peeks: &B::Peeks<'a>) -> Peek<'a, Self>;
}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it links or unlinks `{Self}`",
    label = "undeclared relation",
    note = "add `links = {Self}` to the macro on `{B}`"
)]
pub trait LinkedBy<B: Marked>: Marked {
    const PORT: usize;
}

/// The macros implement the trait on the left, which coherence allows even for a bare type
/// parameter. Bounds use the one on the right: rustc would infer the argument of the left one from
/// a sole impl, and report a missing declaration as mismatched types.
macro_rules! ports {
    ($($declares:ident => $declared:ident;)*) => {$(
        pub trait $declares<T>: Marked {
            /// The place of the entry in its `Sender`.
            const PORT: usize;
        }

        #[diagnostic::do_not_recommend]
        impl<T: Marked, B: $declares<T>> $declared<B> for T {
            const PORT: usize = <B as $declares<T>>::PORT;
        }
    )*};
}

ports! {
    Posts => PostedBy;
    Inserts => InsertedBy;
    Spawns => SpawnedBy;
    Links => LinkedBy;
}

/// As the traits of `ports!`, for `peeks`.
pub trait PeeksAt<T>: Marked {
    fn peek<'a>(peeks: &Self::Peeks<'a>) -> Peek<'a, T>;
}

#[diagnostic::do_not_recommend]
impl<T: Marked, B: PeeksAt<T>> PeekedBy<B> for T {
    #[inline(always)]
    fn peek<'a>(peeks: &B::Peeks<'a>) -> Peek<'a, T> {
        <B as PeeksAt<T>>::peek(peeks)
    }
}

#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare that it despawns",
    label = "undeclared request",
    note = "add `despawns` to the macro on `{Self}`"
)]
pub trait Despawns {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare that it changes an entity's parent",
    label = "undeclared request",
    note = "add `parents` to the macro on `{Self}`"
)]
pub trait Parents {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` does not declare that it switches entities off or on",
    label = "undeclared request",
    note = "add `disables` to the macro on `{Self}`"
)]
pub trait Disables {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` is a System, which has no entity of its own",
    label = "not available in a System",
    note = "in a handler, `cx.target()` names the entity that the event was sent to"
)]
pub trait HasEntity {}

#[diagnostic::on_unimplemented(
    message = "`{Self}` has a `requires`, so it cannot be spawned alone",
    label = "this prefab is not a whole entity",
    note = "`apply` it to an entity, or nest it in a prefab that has what it requires"
)]
pub trait Standalone {}

// A tuple already fails `SpawnedBy`, and this spares it a second error.
macro_rules! tuple_standalone {
    ($($ty:ident $name:ident $at:tt),*) => {
        #[diagnostic::do_not_recommend]
        impl<$($ty),*> Standalone for ($($ty,)*) {}
    };
}
for_tuples!(tuple_standalone);

/// An event of category `E` has somewhere to go when `B`, of category `K`, posts it.
#[diagnostic::on_unimplemented(
    message = "`{B}` is a System, which has no entity to post the local event `{Self}` to",
    label = "a local event",
    note = "use `cx.send(entity, event)`, or mark `{Self}` with `#[event(game)]`"
)]
pub trait Addressed<B, E, K> {}

#[diagnostic::do_not_recommend]
impl<T, B, K> Addressed<B, Single, K> for T {}
#[diagnostic::do_not_recommend]
impl<T, B> Addressed<B, Plain, Plain> for T {}
#[diagnostic::do_not_recommend]
impl<T, B> Addressed<B, Plain, Checked> for T {}
