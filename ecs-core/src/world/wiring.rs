//! How a type enters what it declared into a world's registry.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::bundle::Bundle;
use super::registry::{Entry, Registry, Routes, stable_name};
use super::schema::{Family, Listed, Schema};
use crate::check::sets::{No, Yes};
use crate::marked::{Marked, Sort};
use crate::run::access::{Access, Assemble, Claim, Claims, Peeking};
use crate::run::deliver::{self, Change, Channel, Direct};
use crate::run::mail::Mail;
use crate::run::ports::{Env, Errand};
use crate::run::request::Op;
use crate::run::schedule::Step;
use crate::run::turn::{Actor, Cast};
use crate::{Attached, Changed, Detached, Entity, Event, Intercept, On, Prefab, Update};
use std::marker::PhantomData;

/// Implemented for each world that lists everything that the type uses.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` cannot list `{Self}`",
    label = "cannot be listed",
    note = "it must be an Attribute, a resource, an event, a Behavior or a System, with an `impl` for each of its `on` and `intercepts`"
)]
pub trait Wired<W: Schema>: Marked {
    /// The checks that had to wait for generic arguments. A world that lists the type runs them.
    const CHECKS: () = ();

    fn ports(env: Env<'_, W>) -> Self::Ports<'_>;

    fn wire<U: Updater<Self>>(_: &mut Registry<W>)
    where
        Self: Listed<W>,
    {
    }
}

/// The field for `T` in a new world. `Listed` is its one bound, so that a type which cannot be listed
/// fails only there.
#[inline(always)]
pub fn make<W: Schema, T: Listed<W>, F: Family>() -> F::Of<T> {
    F::make::<T>()
}

/// What a type declared, by index.
#[derive(Default)]
pub(crate) struct Declared {
    pub(crate) claims: Vec<Claim>,
    pub(crate) peeks: Vec<Claim>,
    pub(crate) on: Vec<Op>,
    pub(crate) intercepts: Vec<Op>,
    pub(crate) posts: Vec<u32>,
    pub(crate) inserts: Vec<u32>,
    pub(crate) spawns: Vec<&'static str>,
    pub(crate) despawns: bool,
    pub(crate) parents: bool,
}

impl Declared {
    /// Whether it can make a request other than to detach or to cancel a timer.
    pub(crate) fn makes_requests(&self) -> bool {
        let lists = self.posts.len() + self.inserts.len() + self.spawns.len();
        lists != 0 || self.despawns || self.parents
    }
}

/// `Yes` for a type with `Update`, `No` for any.
pub trait Updater<B> {
    fn enter<C: Cast<B = B>>(_: &mut Wiring<'_, C>) {}
}

impl<B> Updater<B> for No {}

impl<B: Update> Updater<B> for Yes {
    fn enter<C: Cast<B = B>>(wiring: &mut Wiring<'_, C>) {
        wiring.entry().step = Some(Step::new::<C>());
    }
}

/// The registry, while one type enters itself.
pub struct Wiring<'a, C: Cast>(&'a mut Registry<C::W>, PhantomData<C>);

impl<W: Schema> Registry<W> {
    /// Starts on `B`, whose entries are `A` and `K`.
    pub fn wiring<B, A, K, U>(&mut self) -> Wiring<'_, Actor<W, B, A, K>>
    where
        B: Listed<W> + Assemble<A, K>,
        A: Access<W>,
        K: Peeking<W>,
        U: Updater<B>,
    {
        let mut wiring = Wiring::<Actor<W, B, A, K>>(self, PhantomData);
        wiring.entry().claim(&A::CLAIMS, &K::CLAIMS);
        U::enter(&mut wiring);
        wiring
    }
}

impl<W: Schema> Entry<W> {
    fn claim(&mut self, claims: &Claims, peeks: &Claims) {
        (self.declared.claims, self.declared.peeks) = (claims.list(), peeks.list());
        if self.sort == Sort::Behavior {
            let required =
                self.declared.claims.iter().filter(|claim| !claim.optional && !claim.single);
            self.requires = required.map(|claim| claim.index).collect();
        }
    }
}

impl<C: Cast> Wiring<'_, C> {
    fn entry(&mut self) -> &mut Entry<C::W> {
        &mut self.0.entries[C::B::INDEX as usize]
    }

    pub fn on<E: Audible<C::W>>(&mut self)
    where
        C::B: On<E>,
    {
        E::subscribe(self);
    }

    pub fn intercepts<E: Queued<C::W>>(&mut self)
    where
        C::B: Intercept<E>,
    {
        self.entry().declared.intercepts.push(deliver::op::<C::W, E::Channel>());
        let hear = if E::Channel::GAME_LEVEL {
            deliver::intercept::<C, E, true>
        } else {
            deliver::intercept::<C, E, false>
        };
        E::Channel::subscribers_mut(self.0).interceptors.push((C::B::INDEX, hear));
    }

    pub fn peeks<T: Listed<C::W>>(&mut self, copy: Option<fn(&T) -> T>) {
        let route = T::field_mut::<Routes<C::W>>(&mut self.0.routes);
        route.copy = route.copy.or(copy);
    }

    pub fn posts<E: Listed<C::W>>(&mut self) {
        self.entry().declared.posts.push(E::INDEX);
    }

    pub fn inserts<T: Listed<C::W>>(&mut self) {
        self.entry().declared.inserts.push(T::INDEX);
    }

    pub fn spawns<P: Spawnable<C::W>>(&mut self) {
        self.entry().declared.spawns.push(stable_name::<P>());
    }

    pub fn despawns(&mut self) {
        self.entry().declared.despawns = true;
    }

    pub fn parents(&mut self) {
        self.entry().declared.parents = true;
    }

    fn subscribe<E: Queued<C::W>>(&mut self)
    where
        C::B: On<E>,
    {
        self.entry().declared.on.push(deliver::op::<C::W, E::Channel>());
        let subscribers = E::Channel::subscribers_mut(self.0);
        let hear = if E::Channel::GAME_LEVEL {
            deliver::hear::<C, E, true>
        } else {
            deliver::hear::<C, E, false>
        };
        // Code for bulk delivery is of use only to a sole subscriber, but which one that is cannot
        // be known here.
        subscribers.in_bulk = if const { !E::Channel::GAME_LEVEL } {
            Some(deliver::in_bulk::<C, E::Channel>)
        } else {
            None
        };
        subscribers.handlers.push((C::B::INDEX, hear));
    }
}

/// An event that waits in the mail of `W`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event of the world `{W}`",
    note = "list the event under `events`; for `Changed<T>`, list `T` under `attributes`"
)]
pub trait Queued<W: Schema>: Sized + 'static {
    type Channel: Channel<W, Event = Self>;
}

impl<W: Schema, E: Event + Listed<W>> Queued<W> for E {
    type Channel = Direct<E>;
}

impl<W: Schema, T: Listed<W>> Queued<W> for Changed<T> {
    type Channel = Change<T>;
}

/// Something that can stand under `on` in the world `W`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an event of the world `{W}`",
    note = "list the event under `events`; for `Changed<T>`, list `T` under `attributes`"
)]
pub trait Audible<W: Schema>: Sized {
    fn subscribe<C: Cast<W = W, B: On<Self>>>(wiring: &mut Wiring<'_, C>);
}

impl<W: Schema, E: Event + Listed<W>> Audible<W> for E {
    fn subscribe<C: Cast<W = W, B: On<Self>>>(wiring: &mut Wiring<'_, C>) {
        wiring.subscribe::<E>();
    }
}

impl<W: Schema, T: Listed<W>> Audible<W> for Changed<T> {
    fn subscribe<C: Cast<W = W, B: On<Self>>>(wiring: &mut Wiring<'_, C>) {
        wiring.subscribe::<Self>();
    }
}

impl<W: Schema> Audible<W> for Attached {
    fn subscribe<C: Cast<W = W, B: On<Self>>>(wiring: &mut Wiring<'_, C>) {
        wiring.entry().attached = Some(deliver::hear::<C, Self, false>);
    }
}

impl<W: Schema> Audible<W> for Detached {
    fn subscribe<C: Cast<W = W, B: On<Self>>>(wiring: &mut Wiring<'_, C>) {
        wiring.entry().detached = Some(deliver::hear::<C, Self, false>);
    }
}

/// A prefab whose parts `W` lists, and that is whole once it has what it `requires`.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` cannot spawn `{Self}`",
    note = "for `spawns = Definition`, add `definitions` to the `#[world]` on `{W}`"
)]
pub trait Spawnable<W: Schema>: Marked {
    /// Requests that it be spawned or applied.
    fn stage(self, mail: &Mail<W>, errand: Errand<'_>) -> Entity;
}

impl<W: Schema, P: Prefab + Bundle<W> + Wired<W>> Spawnable<W> for P {
    #[inline(always)]
    fn stage(self, mail: &Mail<W>, errand: Errand<'_>) -> Entity {
        mail.stage_prefab(self, errand)
    }
}

/// A member of a group, by its place. `W` is the type that asks, which lets coherence see through
/// the projection in another crate.
pub trait Member<W, const PLACE: usize> {
    type Type;
}
