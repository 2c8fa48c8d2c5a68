//! The typed ends through which logic puts values in the mail, without naming the world.
#![allow(missing_docs, reason = "most of this is hidden, for generated code")]

use super::mail::{Desk, Lane, Mail};
use super::request::{Action, Op, Origin};
use crate::marked::Marked;
use crate::tuples::copy;
use crate::world::bundle::{Bundle, Sink};
use crate::world::schema::{Columns, Lanes, Listed, Schema};
use crate::world::state::Scene;
use crate::world::wiring::Spawnable;
use crate::{Entity, Timer};

/// The lane of `T`.
pub struct Port<'a, T> {
    lane: &'a Lane<T>,
    pub(crate) index: u32,
}
copy!([T] Port<'_, T>);

impl<'a, T> Port<'a, T> {
    #[inline]
    pub(crate) fn of<W: Schema>(mail: &'a Mail<W>) -> Self
    where
        T: Listed<W>,
    {
        Self { lane: T::field::<Lanes>(&mail.lanes), index: T::INDEX }
    }

    #[inline]
    pub(crate) fn push(self, desk: &Desk, value: T) {
        let mut queue = self.lane.queue.borrow_mut();
        if queue.fresh() == 0 {
            desk.touched.borrow_mut().push(self.index);
        }
        queue.push(value);
    }

    /// Makes a request whose subject is `T`, with `value`. It is kept out of line so that a handler
    /// that rarely posts stays small enough to be inlined itself.
    #[inline(never)]
    pub(crate) fn submit(
        self,
        desk: &Desk,
        action: Action,
        value: T,
        target: Option<Entity>,
        origin: Origin,
    ) {
        self.push(desk, value);
        desk.request(Op::new(action, self.index), target, origin);
    }

    pub(crate) fn submit_timer(
        self,
        desk: &Desk,
        timer: Timer,
        due: f64,
        event: T,
        target: Option<Entity>,
        origin: Origin,
    ) {
        desk.push_words([timer.0[0], timer.0[1], due.to_bits()]);
        self.submit(desk, Action::StartTimer, event, target, origin);
    }
}

/// Takes a prefab apart into the lanes of its parts. A world does not list its prefabs, so they
/// have no lanes of their own.
pub struct Stager<'a, P> {
    pub(crate) mail: &'a dyn Stage<P>,
}
copy!([P] Stager<'_, P>);

/// Whose request a spawn or an apply is, and where it goes.
#[derive(Clone, Copy)]
pub struct Errand<'a> {
    pub(crate) scene: &'a Scene,
    /// The entity to apply to, or `None` to spawn.
    pub(crate) target: Option<Entity>,
    pub(crate) origin: Origin,
}

impl Errand<'_> {
    /// Makes the request, once its `parts` are in the mail, and returns its entity.
    #[inline]
    pub(crate) fn submit(self, desk: &Desk, kind: u64, parts: u32) -> Entity {
        let action = if self.target.is_some() { Action::Apply } else { Action::Spawn };
        let reserve = || self.scene.slots.entity(desk.allocator.borrow_mut().reserve(kind));
        let entity = self.target.unwrap_or_else(reserve);
        desk.request(Op::new(action, parts), Some(entity), self.origin);
        entity
    }
}

pub(crate) trait Stage<P> {
    fn stage(&self, prefab: P, errand: Errand<'_>) -> Entity;

    #[cfg(feature = "definitions")]
    fn order(&self, which: (u64, &str), given: &[u32], errand: Errand<'_>) -> Option<Entity>;
}

impl<W: Schema, P: Spawnable<W>> Stage<P> for Mail<W> {
    fn stage(&self, prefab: P, errand: Errand<'_>) -> Entity {
        prefab.stage(self, errand)
    }

    #[cfg(feature = "definitions")]
    fn order(&self, which: (u64, &str), given: &[u32], errand: Errand<'_>) -> Option<Entity> {
        // Only a `Definition`, which no macro has given an id, is ever asked.
        if const { P::FACTS.id == 0 } { self.stage_definition(which, given, errand) } else { None }
    }
}

impl<W: Schema> Mail<W> {
    #[inline]
    pub(crate) fn stage_prefab<P: Bundle<W>>(&self, prefab: P, errand: Errand<'_>) -> Entity {
        struct Count<'a, W: Schema>(&'a Mail<W>, u32);

        impl<W: Schema> Sink<W> for Count<'_, W> {
            #[inline]
            fn part<T: Listed<W>>(&mut self, value: T) {
                Port::of(self.0).push(&self.0.desk, value);
                self.0.desk.push_words([T::INDEX.into()]);
                self.1 += 1;
            }
        }

        let mut count = Count(self, 0);
        prefab.unpack(&mut count);
        errand.submit(&self.desk, P::KIND, count.1)
    }
}

/// Everything that a [`Cx`](crate::Cx) needs besides its entity.
pub struct Outlet<'a, B: Marked> {
    pub(crate) scene: &'a Scene,
    pub(crate) desk: &'a Desk,
    pub(crate) ports: B::Ports<'a>,
    pub(crate) own: Port<'a, B>,
    pub(crate) dt: f32,
}
copy!([B: Marked] Outlet<'_, B>);

/// A world as logic sees it while it runs: nothing is added to or removed from it meanwhile.
pub struct Env<'a, W: Schema> {
    pub(crate) columns: &'a W::Fields<Columns>,
    pub(crate) scene: &'a Scene,
    pub(crate) mail: &'a Mail<W>,
}
copy!([W: Schema] Env<'_, W>);

impl<'a, W: Schema> Env<'a, W> {
    #[inline]
    pub fn port<T: Listed<W>>(self) -> Port<'a, T> {
        Port::of(self.mail)
    }

    #[inline]
    pub fn stager<P: Spawnable<W>>(self) -> Stager<'a, P> {
        Stager { mail: self.mail }
    }

    #[inline]
    pub(crate) fn outlet<B: Listed<W>>(self) -> Outlet<'a, B> {
        let (scene, desk) = (self.scene, &self.mail.desk);
        Outlet { scene, desk, ports: B::ports(self), own: self.port(), dt: scene.clock.dt }
    }
}
