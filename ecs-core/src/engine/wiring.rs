//! What a type's keys declare, as constant data that is the same in every world.
//!
//! Each piece that holds a function also holds what that function borrows, and only this module can
//! make one. So pieces may be put together in any way without harm.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::access::{Access, Assemble, Claim, Claims, Peeking};
use super::notices::{Happening, Notice};
use super::turn::{RunHandler, RunUpdate, Turns};
use crate::base::facts::Sort;
use crate::base::sets::{No, Yes};
use crate::logic::builtin::{Attached, Changed, Detached};
use crate::logic::marked::Marked;
use crate::logic::roles::Event;
use crate::logic::staging::{Buildable, StageFn, TypeList};
use crate::logic::{Intercept, On, Update};
use crate::mail::request::Action;
use crate::storage::values::Values;
use std::any::{Any, TypeId};
use std::marker::PhantomData;

pub struct Wiring {
    pub borrows: Option<Borrows>,
    pub update: Option<Updater>,
    pub handlers: &'static [Handler],
    /// The entries of `posts`, `inserts` and `links`, by port.
    pub ports: &'static [Port],
    /// The entries of `spawns`, by port.
    pub prefabs: &'static [PrefabUse],
    pub despawns: bool,
    pub parents: bool,
    pub disables: bool,
}

impl Wiring {
    pub const NONE: Self = Self {
        borrows: None,
        update: None,
        handlers: &[],
        ports: &[],
        prefabs: &[],
        despawns: false,
        parents: false,
        disables: false,
    };

    /// That of a type with no keys and no logic.
    pub fn none() -> &'static Self {
        &Self::NONE
    }
}

/// All that a turn of one type borrows.
#[derive(Clone, Copy)]
pub struct Borrows {
    pub(super) own: Claim,
    pub(super) claims: &'static Claims,
    pub(super) peeks: &'static Claims,
}

#[derive(Clone, Copy)]
pub struct Updater {
    pub(super) borrows: Borrows,
    pub(super) run: RunUpdate,
}

/// A handler or an interceptor.
pub struct Handler {
    pub(super) borrows: Borrows,
    pub(super) channel: Channel,
    pub(super) intercepts: bool,
    /// It takes the event of `channel`, and visits every entity if that is game-level.
    pub(super) run: RunHandler,
}

pub struct Port {
    pub(super) ty: TypeId,
    /// What it is for, which tells its key.
    pub(super) action: Action,
}

impl Port {
    pub const fn posts<E: 'static>() -> Self {
        Self { ty: TypeId::of::<E>(), action: Action::Event }
    }

    pub const fn inserts<T: 'static>() -> Self {
        Self { ty: TypeId::of::<T>(), action: Action::Insert }
    }

    pub const fn links<R: 'static>() -> Self {
        Self { ty: TypeId::of::<R>(), action: Action::Link }
    }
}

pub struct PrefabUse {
    pub(super) name: TypeName,
    pub(super) parts: &'static TypeList,
    pub(super) stage: &'static (dyn Any + Send + Sync),
}

impl PrefabUse {
    pub const fn spawns<P: Buildable>() -> Self {
        let stage: &StageFn<P> = const { &StageFn(P::request) };
        Self { name: TypeName::of::<P>(), parts: const { &P::TYPES }, stage }
    }
}

/// What a type's stable name is made from.
#[derive(Clone, Copy)]
pub(super) struct TypeName {
    pub(super) stem: &'static str,
    /// For a generic type, gives its path with its arguments.
    pub(super) full: Option<fn() -> &'static str>,
}

impl TypeName {
    pub(super) const fn of<T: Marked>() -> Self {
        let full = if T::FACTS.generic { Some(std::any::type_name::<T> as _) } else { None };
        Self { stem: T::FACTS.stable_name, full }
    }
}

/// The type `B`, with the entries `A` of `reads` and `writes` and `K` of `peeks`.
pub struct Signature<B, A, K>(PhantomData<(B, A, K)>);

impl<B: Assemble<A, K>, A: Access, K: Peeking> Signature<B, A, K> {
    pub const NEW: Self = Self(PhantomData);

    pub const fn borrows(&self) -> Borrows {
        let own = Claim::of::<B>(true, false, false);
        Borrows { own, claims: const { &A::CLAIMS }, peeks: const { &K::CLAIMS } }
    }

    /// `U` says whether the type has `Update`.
    pub const fn update<U: Updates<B>>(&self, _: PhantomData<U>) -> Option<Updater> {
        U::With::<A, K>::UPDATER
    }

    pub const fn on<E: Channelled>(&self) -> Handler
    where
        B: On<E>,
    {
        let run = match E::CHANNEL {
            Channel::Game(_) => B::run_handler::<E, true> as RunHandler,
            Channel::Notice(..) => B::run_notice::<E>,
            _ => B::run_handler::<E, false>,
        };
        Handler { borrows: self.borrows(), channel: E::CHANNEL, intercepts: false, run }
    }

    pub const fn intercepts<E: Channelled>(&self) -> Handler
    where
        B: Intercept<E>,
    {
        let run = match E::CHANNEL {
            Channel::Game(_) => B::run_interceptor::<E, true> as RunHandler,
            _ => B::run_interceptor::<E, false>,
        };
        Handler { borrows: self.borrows(), channel: E::CHANNEL, intercepts: true, run }
    }
}

/// `Yes` for a type with `Update`, `No` for any.
pub trait Updates<B> {
    type With<A: Access, K: Peeking>: MaybeUpdater
    where
        B: Assemble<A, K>;
}

pub trait MaybeUpdater {
    const UPDATER: Option<Updater>;
}

impl<B> Updates<B> for No {
    type With<A: Access, K: Peeking>
        = No
    where
        B: Assemble<A, K>;
}

impl<B: Update> Updates<B> for Yes {
    type With<A: Access, K: Peeking>
        = Signature<B, A, K>
    where
        B: Assemble<A, K>;
}

impl MaybeUpdater for No {
    const UPDATER: Option<Updater> = None;
}

impl<B: Assemble<A, K> + Update, A: Access, K: Peeking> MaybeUpdater for Signature<B, A, K> {
    const UPDATER: Option<Updater> =
        Some(Updater { borrows: Self::NEW.borrows(), run: B::run_update });
}

/// The way that one type of event takes.
#[derive(Clone, Copy, PartialEq)]
pub enum Channel {
    Local(TypeId),
    Game(TypeId),
    /// `Changed` of this type.
    Changed(TypeId),
    Attached,
    Detached,
    /// With the type that it is about, if any.
    Notice(Happening, Option<TypeId>),
}

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// What can stand under `on`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not an event")]
pub trait Channelled: sealed::Sealed + Sized + 'static {
    /// Unsafe code trusts that the events of this channel are of this type, or else that it is a
    /// notice's.
    const CHANNEL: Channel;

    /// For the channel of a notice, the event that stands for it.
    fn of_notice(_: &Notice) -> Option<Self> {
        None
    }
}

/// An event that waits in the queue.
pub trait Queueable: Channelled {
    /// Pushes its values, so that it is the first in line if `values` are the committed ones.
    fn put_first(self, values: &mut Values);
}

impl<E: Event> sealed::Sealed for E {}
impl<T: Marked> sealed::Sealed for Changed<T> {}
impl sealed::Sealed for Attached {}
impl sealed::Sealed for Detached {}

impl<E: Event> Channelled for E {
    const CHANNEL: Channel = match E::FACTS.sort {
        Sort::GameEvent => Channel::Game(TypeId::of::<E>()),
        _ => Channel::Local(TypeId::of::<E>()),
    };
}

impl<T: Marked> Channelled for Changed<T> {
    const CHANNEL: Channel = Channel::Changed(TypeId::of::<T>());
}

impl Channelled for Attached {
    const CHANNEL: Channel = Channel::Attached;
}

impl Channelled for Detached {
    const CHANNEL: Channel = Channel::Detached;
}

impl<E: Event> Queueable for E {
    fn put_first(self, values: &mut Values) {
        values.push(self);
    }
}

impl<T: Marked> Queueable for Changed<T> {
    fn put_first(self, values: &mut Values) {
        values.push(self.after);
        values.push(self.before);
    }
}
