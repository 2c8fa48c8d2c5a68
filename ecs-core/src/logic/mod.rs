//! What Attributes, Behaviors and Systems are written with.

pub(crate) mod builtin;
pub(crate) mod cx;
pub(crate) mod declared;
pub(crate) mod guarded;
pub(crate) mod iter;
pub(crate) mod marked;
pub(crate) mod outbox;
pub(crate) mod roles;
pub(crate) mod rolls;
pub(crate) mod searchable;
pub(crate) mod staging;
pub(crate) mod views;

use cx::Cx;
use declared::{Intercepts, IsGuarded, Subscribes};
use marked::Marked;
use roles::Logic;

/// The data that `B` declared: a struct with one field for each entry of `reads` and `writes`.
///
/// A field is named after its type's last segment, in snake case, unless the entry names it, as in
/// `reads = (fire: Cooldown<Fire>)`.
///
/// | Entry | In a Behavior | In a System |
/// |---|---|---|
/// | `reads = T` | `&T` | [`View<T>`](crate::View) |
/// | `writes = T` | `&mut T`, or [`Guarded<T>`](crate::Guarded) | [`ViewMut<T>`](crate::ViewMut) |
/// | `Option<T>` | the same, in an `Option` | not allowed |
/// | a resource | `&T` or `&mut T` | `&T` or `&mut T` |
pub type Me<'a, B> = <B as Marked>::Me<'a>;

/// Logic that runs each tick: a Behavior's once for each of its entities, a System's once.
#[diagnostic::on_unimplemented(message = "`{Self}` has no `impl Update`")]
pub trait Update: Logic {
    /// Runs one step.
    fn update(&mut self, me: Me<'_, Self>, cx: &mut Cx<'_, Self>);
}

/// Handles the event `E`, which the type declares with `on = E`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` declares `on = {E}` but has no `impl On<{E}>`",
    label = "no handler for this event",
    note = "write `impl On<{E}> for {Self}`, or take the event out of `on`"
)]
pub trait On<E>: Marked + Subscribes<E> {
    /// Runs once for each event that reaches this subscriber.
    fn on(&mut self, event: &E, me: Me<'_, Self>, cx: &mut Cx<'_, Self>);
}

/// Sees the event `E` before any handler does. The type declares it with `intercepts = E`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` declares `intercepts = {E}` but has no `impl Intercept<{E}>`",
    label = "no interceptor for this event",
    note = "write `impl Intercept<{E}> for {Self}`, or take the event out of `intercepts`"
)]
pub trait Intercept<E>: Marked + Intercepts<E> {
    /// May change the event, and says whether it goes on.
    fn intercept(&mut self, event: &mut E, me: Me<'_, Self>, cx: &mut Cx<'_, Self>) -> Verdict;
}

/// What an interceptor decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The event goes on to later interceptors, then to its handlers.
    Pass,
    /// Nobody else sees the event. The requests that interceptors made still stand.
    Cancel,
}

/// Keeps an Attribute marked `guarded` consistent.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is marked `guarded` but has no `impl Guard`",
    label = "no guard",
    note = "write `impl Guard for {Self}`, or take `guarded` out"
)]
pub trait Guard: Marked + IsGuarded {
    /// Repairs the value. Runs on every way into the world, and after every write.
    fn constrain(&mut self) {}

    /// Announces a write, after `constrain`. A value's arrival is not a write.
    fn notify(&self, before: &Self, cx: &mut Cx<'_, Self>) {
        let _ = (before, cx);
    }
}
