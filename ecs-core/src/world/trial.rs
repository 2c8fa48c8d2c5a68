//! Running one Behavior or System on its own, for tests.

use super::registry::salt;
use super::schema::{Lanes, Listed, Schema};
use super::state::State;
use super::wiring::Queued;
use crate::run::deliver::Channel;
use crate::run::mail::Mail;
use crate::run::request::{Action, Request};
use crate::{Component, Entity, Event, Logic, Update, World};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Runs one Behavior or System of a world, and nothing else, and shows what it requested.
///
/// Its writes take effect. Its requests are handed back instead of being carried out.
///
/// ```
/// use ecs_core::prelude::*;
/// use ecs_core::Trial;
///
/// #[event]
/// struct Poke;
///
/// #[event(game)]
/// #[derive(Debug, PartialEq)]
/// struct Yelp(u8);
///
/// #[behavior(on = Poke, posts = Yelp)]
/// struct Skittish;
///
/// impl On<Poke> for Skittish {
///     fn on(&mut self, _: &Poke, _: Me<Self>, cx: &mut Cx<Self>) {
///         cx.post(Yelp(3));
///     }
/// }
///
/// #[world(events = (Poke, Yelp), schedule = Skittish)]
/// struct Game;
///
/// let mut game = Game::new();
/// let cat = game.spawn(Skittish);
/// let mut requests = game.trial_event::<Skittish, _>(Some(cat), Poke);
/// assert_eq!(requests.posted::<Yelp>(), [(None, &Yelp(3))]);
/// ```
pub trait Trial: World {
    /// Runs `B`'s `update` on `entity` with `dt`. For a System, pass `None`.
    ///
    /// # Panics
    /// If `B` is a Behavior and `entity` does not have it.
    #[track_caller]
    fn trial_update<B>(&mut self, entity: Option<Entity>, dt: f32) -> Requests<Self>
    where
        B: Update + Listed<Self>,
    {
        let state = self.__state_mut();
        let step = state.registry.entry(B::INDEX).step.expect("`Update` gives a step");
        if !B::FACTS.sort.is_single() {
            expect_on::<Self, B>(state, entity.unwrap_or(Entity::DEAD));
        }
        let salt = salt(state.registry.schedules[0].name, 0);
        isolated(state, dt, |state| state.run_step_on(&step, salt, entity.map_or(0, Entity::slot)))
    }

    /// Gives `event` to `B`'s interceptor and handler: a local event on `target`, a game-level one,
    /// with `None`, on every entity that has `B`.
    ///
    /// # Panics
    /// If `B` does not hear the event there.
    #[track_caller]
    fn trial_event<B, E>(&mut self, target: Option<Entity>, mut event: E) -> Requests<Self>
    where
        B: Logic + Listed<Self>,
        E: Queued<Self>,
    {
        let state = self.__state_mut();
        let subscribers = E::Channel::subscribers(state.registry);
        let mut calls = 0;
        let requests = isolated(state, 0.0, |state| {
            if target.is_none_or(|target| state.scene.slots.contains(target)) {
                calls =
                    subscribers.call(state, &mut event, target, |index| index == B::INDEX).calls;
            }
        });
        assert!(calls != 0, "`{}` did not hear the event at {target:?}", B::FACTS.name);
        requests
    }
}

impl<W: World> Trial for W {}

#[track_caller]
fn expect_on<W: Schema, B: Listed<W>>(state: &State<W>, entity: Entity) {
    let present = state.scene.slots.contains(entity) && state.has(B::INDEX, entity);
    assert!(present, "entity {entity} has no `{}`", B::FACTS.name);
}

/// Runs `work` with mail of its own.
fn isolated<W: Schema>(
    state: &mut State<W>,
    dt: f32,
    work: impl FnOnce(&mut State<W>),
) -> Requests<W> {
    // Handles come from the world's own supply, so that it never gives out the same ones.
    let swap = |state: &mut State<W>, mail: &mut Mail<W>| {
        std::mem::swap(state.mail(), mail);
        state.desk().allocator.swap(&mail.desk.allocator);
        state.desk().timers_set.swap(&mail.desk.timers_set);
    };
    let mut mail = Mail::new();
    #[cfg(feature = "definitions")]
    mail.shelf.clone_from(&state.mail().shelf);
    swap(state, &mut mail);
    state.scene.clock.dt = dt;
    let result = catch_unwind(AssertUnwindSafe(|| work(state)));
    state.scene.clock.dt = 0.0;
    swap(state, &mut mail);
    mail.desk.requests.get_mut().iter().for_each(|&request| state.release_promise(request));
    result.map_or_else(|panic| resume_unwind(panic), |()| Requests { mail })
}

/// What a Behavior or System requested in a [`Trial`].
pub struct Requests<W: Schema> {
    mail: Box<Mail<W>>,
}

impl<W: Schema> Requests<W> {
    /// The values of `T` that came with requests that `wanted` accepts, each with its target.
    fn values<T: Listed<W>>(&mut self, wanted: &[Action]) -> Vec<(Option<Entity>, &T)> {
        let Mail { desk, lanes, .. } = &mut *self.mail;
        let mut values = T::field_mut::<Lanes>(lanes).queue.get_mut().iter();
        let mut words = desk.words.get_mut().iter();
        let mut found = Vec::new();
        for Request { op, target, .. } in desk.requests.get_mut().iter() {
            let (word_count, value_count) = op.operands();
            let own = words.by_ref().take(word_count).filter(|&&word| word == u64::from(T::INDEX));
            let own = own.count();
            let count = match op.action() {
                Action::Spawn | Action::Apply => own,
                _ if op.subject() == T::INDEX => value_count,
                _ => 0,
            };
            let taken: Vec<_> = values.by_ref().take(count).collect();
            if wanted.contains(&op.action()) {
                found.extend(taken.into_iter().map(|value| (*target, value)));
            }
        }
        found
    }

    fn targets(&self, wanted: impl Fn(Action, u32) -> bool) -> Vec<Entity> {
        let requests = self.mail.desk.requests.borrow();
        let found = requests.iter().filter(|r| wanted(r.op.action(), r.op.subject()));
        found.filter_map(|request| request.target).collect()
    }

    /// The events `E` that were posted or sent, each with its target (`None` if game-level).
    pub fn posted<E: Event + Listed<W>>(&mut self) -> Vec<(Option<Entity>, &E)> {
        self.values(&[Action::Event])
    }

    /// The events `E` that were put on timers, each with its target.
    pub fn delayed<E: Event + Listed<W>>(&mut self) -> Vec<(Option<Entity>, &E)> {
        self.values(&[Action::StartTimer])
    }

    /// The `T` of each spawned prefab that has one.
    pub fn spawned<T: Component + Listed<W>>(&mut self) -> Vec<&T> {
        self.values(&[Action::Spawn]).into_iter().map(|(_, value)| value).collect()
    }

    /// The values of `T` that were inserted, or applied as part of a prefab, each with its entity.
    pub fn inserted<T: Component + Listed<W>>(&mut self) -> Vec<(Entity, &T)> {
        let values = self.values(&[Action::Insert, Action::Apply]).into_iter();
        values.filter_map(|(target, value)| Some((target?, value))).collect()
    }

    /// The entities that were to lose the Attribute `T`, or from which the Behavior `T` detached.
    pub fn removed<T: Component + Listed<W>>(&self) -> Vec<Entity> {
        self.targets(|action, subject| action == Action::Remove && subject == T::INDEX)
    }

    /// The entities that were to be despawned.
    pub fn despawned(&self) -> Vec<Entity> {
        self.targets(|action, _| action == Action::Despawn)
    }

    /// How many requests were made, of all sorts.
    pub fn len(&self) -> usize {
        self.mail.desk.requests.borrow().len()
    }

    /// Whether no request was made.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<W: Schema> fmt::Debug for Requests<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let requests = self.mail.desk.requests.borrow();
        let describe = |request: &Request| (W::__registry().describe(request.op), request.target);
        f.debug_list().entries(requests.iter().map(describe)).finish()
    }
}
