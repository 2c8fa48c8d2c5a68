//! Hearing of Attributes and entities as they come and go, spawning children, and switching entities
//! off. `use ecs_core::lifecycle::*` brings the events, and the methods for worlds and for `cx`.
//!
//! A Behavior hears these events for its own entity, and a System for every entity, which
//! [`cx.target()`](crate::Cx::target) names. They need no listing.

mod api;
pub(crate) mod switching;

pub use api::{CxLifecycle, Descendants, LifecycleRequests, WorldLifecycle};

use super::notice;
use crate::base::tuples::copy;
use std::fmt;
use std::marker::PhantomData;

/// The Attribute `T` has come onto an entity that lacked it. The entity is whole, and its new
/// Behaviors have heard `Attached`.
pub struct Added<T>(PhantomData<fn() -> T>);

/// The Attribute `T` is about to go, by a remove or a despawn, and can still be read.
pub struct Removing<T>(PhantomData<fn() -> T>);

/// An entity is about to be despawned. What a handler requests is carried out before the despawn
/// goes on, so it can still hand children and links over. Nothing saves the entity itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Despawning;

/// An entity has just been switched off, itself or with an ancestor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SwitchedOff;

/// An entity that was off has just come on again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SwitchedOn;

notice!(Added<T: Attribute> = |_| Self(PhantomData));
notice!(Removing<T: Attribute> = |_| Self(PhantomData));
notice!(Despawning = |_| Self);
notice!(SwitchedOff = |_| Self);
notice!(SwitchedOn = |_| Self);

/// What a derive would give, without asking it of `T`.
macro_rules! plain_event {
    ($($event:ident)*) => {$(
        copy!([T] $event<T>);

        impl<T> PartialEq for $event<T> {
            fn eq(&self, _: &Self) -> bool {
                true
            }
        }

        impl<T> Eq for $event<T> {}

        impl<T> fmt::Debug for $event<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($event))
            }
        }
    )*};
}
plain_event!(Added Removing);
