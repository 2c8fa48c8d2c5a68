//! The traits that say what a marked type is. Use them in bounds; the macros implement them.

use super::marked::{Marked, Plain, Single};

/// An Attribute or a Behavior: something that an entity can have.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an Attribute or a Behavior, so no entity has one",
    label = "expected an Attribute or a Behavior",
    note = "a resource is reached with `resource` or `resource_mut`"
)]
pub trait Component: Marked {}

/// A type marked [`#[attribute]`](macro@crate::attribute).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an Attribute",
    note = "an Attribute is a struct or enum with `#[attribute]` on it"
)]
pub trait Attribute: Component {}

/// An Attribute that is not `guarded`, `watched` or `indexed`, and so can be borrowed as `&mut`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be borrowed as `&mut`, because it is not a plain Attribute",
    label = "this would go round a guard, a watcher or a Behavior's privacy",
    note = "query `Entity`, then change each value with `modify`"
)]
pub trait PlainAttribute: Attribute + Marked<Kind = Plain> {}

/// A type marked [`#[resource]`](macro@crate::resource).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "a resource is a struct or enum with `#[resource]` on it; an Attribute is reached with `get`"
)]
pub trait Resource: Marked<Kind = Single> {}

/// A Behavior or a System.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Behavior or a System, and only those can do this",
    label = "not a Behavior or a System",
    note = "an Attribute is never updated and depends on nothing; move this logic into a `#[behavior]`"
)]
pub trait Logic: Marked {}

/// A type marked [`#[behavior]`](macro@crate::behavior).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a Behavior, and only a Behavior can do this",
    label = "not a Behavior"
)]
pub trait Behavior: Logic + Component {}

/// A type marked [`#[system]`](macro@crate::system).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a System, and only a System can do this",
    label = "not a System",
    note = "a Behavior hears only its own entity's local events; `cx.entity()` names that entity"
)]
pub trait System: Logic {}

/// A type marked [`#[event]`](macro@crate::event) or `#[event(game)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event",
    note = "an event is a struct or enum with `#[event]` or `#[event(game)]` on it"
)]
pub trait Event: Marked {}

/// An event that goes to one entity: one marked `#[event]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a local event, so it cannot be sent to an entity",
    note = "give a game-level event to `post`, or mark this type `#[event]`"
)]
pub trait LocalEvent: Event + Marked<Kind = Plain> {}

/// An event that goes to every subscriber: one marked `#[event(game)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a game-level event, so it needs an entity to go to",
    note = "use `send(entity, event)`, or mark this type `#[event(game)]`"
)]
pub trait GameEvent: Event + Marked<Kind = Single> {}

/// A type marked [`#[prefab]`](macro@crate::prefab).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a prefab",
    note = "a prefab is a struct with `#[prefab]` on it"
)]
pub trait Prefab: Marked {}
