//! One trait for each thing that a type can declare. A missing declaration fails its bound, with
//! the message given here.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::views::Peek;
use crate::marked::{Checked, Marked, Plain, Single};
use crate::run::ports::{Port, Stager};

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
    fn port<'a>(ports: &B::Ports<'a>) -> Port<'a, Self>;
}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it inserts or removes `{Self}`",
    label = "undeclared Attribute",
    note = "add `inserts = {Self}` to the macro on `{B}`; a Behavior is attached by applying a prefab"
)]
pub trait InsertedBy<B: Marked>: Marked {
    fn port<'a>(ports: &B::Ports<'a>) -> Port<'a, Self>;
}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it spawns or applies `{Self}`",
    label = "undeclared prefab",
    note = "mark a struct `#[prefab]`, and add it under `spawns` to the macro on `{B}`"
)]
pub trait SpawnedBy<B: Marked>: Marked {
    fn port<'a>(ports: &B::Ports<'a>) -> Stager<'a, Self>;
}

#[diagnostic::on_unimplemented(
    message = "`{B}` does not declare that it peeks at `{Self}`",
    label = "undeclared Attribute",
    note = "add `peeks = {Self}` to the macro on `{B}`; a System uses `reads` instead"
)]
pub trait PeekedBy<B: Marked>: Marked {
    fn peek<'a>(peeks: &B::Peeks<'a>) -> Peek<'a, Self>;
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

/// An event of kind `E` has somewhere to go when `B`, of kind `K`, posts it.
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
