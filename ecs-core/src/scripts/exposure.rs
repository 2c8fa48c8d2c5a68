//! What a `#[scripts]` lists, as constant data that is the same in every world.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::fault::Fault;
use super::to_script::to_script;
use super::wide::Wide;
use crate::engine::notices::Happening;
use crate::engine::schema::Schema;
use crate::engine::wiring::{Channel, Channelled, Queueable};
use crate::host::Imported;
use crate::logic::builtin::Changed;
use crate::logic::marked::Marked;
use crate::storage::value::ValueRef;
use crate::topics::lifecycle::{Added, Despawning, Removing, SwitchedOff, SwitchedOn};
use crate::topics::relations::{LinkRefused, Linked, Unlinked};
use rhai::Dynamic;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::any::TypeId;

/// What `#[scripts]` implements.
pub trait Exposes: 'static {
    fn exposure() -> &'static Exposure;
}

/// Implemented for each world that lists everything in the exposure.
pub trait ExposedIn<W: Schema>: Exposes {}

pub struct Exposure {
    pub name: &'static str,
    pub types: &'static [Offered],
}

/// Writes a value over a script's, and returns whether that changed it.
pub(super) type Show = fn(ValueRef<'_>, &mut Dynamic, &mut Wide) -> Result<bool, Fault>;

/// One entry of a `#[scripts]`. Values are made through their descriptors. Showing one happens twice
/// in each call, and has to tell handles by their types, so it is compiled for each listed type.
pub struct Offered(pub(super) Entry);

#[derive(Clone, Copy)]
pub(super) enum Entry {
    Reads(TypeId, Show),
    Writes(TypeId, Show),
    On(Channel, Show),
    Notice(Happening, Option<TypeId>),
    Intercepts(Channel, Show),
    Posts(TypeId),
}

impl Offered {
    pub const fn reads<T: Shown + 'static>() -> Self {
        Self(Entry::Reads(TypeId::of::<T>(), T::show))
    }

    pub const fn writes<T: Shown + Made + 'static>() -> Self {
        Self(Entry::Writes(TypeId::of::<T>(), T::show))
    }

    pub const fn peeks<T: Shown + 'static>() -> Self {
        Self::reads::<T>()
    }

    pub const fn links<R: Shown + Made + 'static>() -> Self {
        Self::writes::<R>()
    }

    pub const fn on<E: Channelled + Shown>() -> Self {
        Self(match E::CHANNEL {
            Channel::Notice(happening, about) => Entry::Notice(happening, about),
            channel => Entry::On(channel, E::show),
        })
    }

    pub const fn intercepts<E: Queueable + Shown + Made>() -> Self {
        Self(Entry::Intercepts(E::CHANNEL, E::show))
    }

    pub const fn posts<E: Made + 'static>() -> Self {
        Self(Entry::Posts(TypeId::of::<E>()))
    }
}

#[diagnostic::on_unimplemented(
    message = "scripts cannot see `{Self}`, because it does not implement `Serialize`",
    label = "needs `Serialize`",
    note = "add `#[derive(serde::Serialize)]` to it"
)]
pub trait Shown {
    fn show(value: ValueRef<'_>, into: &mut Dynamic, wide: &mut Wide) -> Result<bool, Fault>;
}

#[diagnostic::do_not_recommend]
impl<T: Marked + Serialize> Shown for T {
    fn show(value: ValueRef<'_>, into: &mut Dynamic, wide: &mut Wide) -> Result<bool, Fault> {
        to_script(value.get::<T>(), into, wide)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Serialize + 'static> Shown for Changed<T> {
    fn show(values: ValueRef<'_>, into: &mut Dynamic, wide: &mut Wide) -> Result<bool, Fault> {
        #[derive(Serialize)]
        struct Change<'a, T> {
            before: &'a T,
            after: &'a T,
        }

        let values = values.all::<T>();
        to_script(&Change { before: &values[1], after: &values[0] }, into, wide)
    }
}

/// Scripts are given the notice instead of these.
macro_rules! notices {
    ($($event:ident $(<$about:ident>)?),*) => {$(
        #[diagnostic::do_not_recommend]
        impl$(<$about>)? Shown for $event$(<$about>)? {
            fn show(_: ValueRef<'_>, _: &mut Dynamic, _: &mut Wide) -> Result<bool, Fault> {
                unreachable!("a notice is never queued")
            }
        }
    )*};
}
notices!(
    Added<T>,
    Removing<T>,
    Despawning,
    SwitchedOff,
    SwitchedOn,
    Imported,
    Linked<R>,
    Unlinked<R>,
    LinkRefused<R>
);

#[diagnostic::on_unimplemented(
    message = "scripts cannot make a `{Self}`, because it does not implement `Deserialize`",
    label = "needs `Deserialize`",
    note = "add `#[derive(serde::Deserialize)]` to it"
)]
pub trait Made: DeserializeOwned {}

#[diagnostic::do_not_recommend]
impl<T: DeserializeOwned> Made for T {}
