//! Running one Behavior or System on its own, for tests.

use super::api::World;
use crate::base::entity::Entity;
use crate::engine::registry::Registry;
use crate::engine::schema::{Listed, Queued, Schema};
use crate::engine::state::State;
use crate::engine::{build, deliver, schedule};
use crate::logic::Update;
use crate::logic::roles::{Component, Event, Logic};
use crate::mail::queue::RequestQueue;
use crate::mail::request::{Action, Op, Request};
use crate::storage::value::ValueRef;
use crate::storage::values::Values;
use std::fmt;
use std::marker::PhantomData;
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
        let state = &mut self.__state_mut().state;
        if !B::FACTS.sort.is_single() {
            let entity = entity.unwrap_or(Entity::DEAD);
            let present = state.contains(entity) && state.has(B::INDEX, entity);
            assert!(present, "entity {entity} has no `{}`", B::FACTS.name);
        }
        let slot = entity.map_or(0, Entity::slot);
        Requests(
            isolated(state, dt, &mut |state| schedule::run_step_on(state, B::INDEX, slot)),
            PhantomData,
        )
    }

    /// Gives `event` to `B`'s interceptor and handler: a local event on `target`, a game-level one,
    /// with `None`, on every entity that has `B`.
    ///
    /// # Panics
    /// If `B` does not hear the event there.
    #[track_caller]
    fn trial_event<B, E>(&mut self, target: Option<Entity>, event: E) -> Requests<Self>
    where
        B: Logic + Listed<Self>,
        E: Queued<Self>,
    {
        let state = &mut self.__state_mut().state;
        let op = state.registry.op_of(E::CHANNEL);
        let mut values = Values::new(state.registry.entry(op.subject()).value_type());
        event.put_first(&mut values);
        let (recorded, calls) = hear_isolated(state, B::INDEX, op, values, target);
        assert!(calls != 0, "`{}` did not hear the event at {target:?}", B::FACTS.name);
        Requests(recorded, PhantomData)
    }
}

impl<W: World> Trial for W {}

/// Runs `work` with a queue of its own. Handles still come from the world's supply, so that it never
/// gives out the same ones.
fn isolated(state: &mut State, dt: f32, work: &mut dyn FnMut(&mut State)) -> Recorded {
    let registry = state.registry;
    let (mut queue, mut rolls) = (registry.new_queue(), Default::default());
    let mut swap = |state: &mut State, dt| {
        std::mem::swap(state.queue(), &mut queue);
        std::mem::swap(state.outbox().rolls.get_mut(), &mut rolls);
        state.entities.clock.dt = dt;
    };
    swap(state, dt);
    let result = catch_unwind(AssertUnwindSafe(|| work(state)));
    swap(state, 0.0);
    state.end_lending();
    queue.iter().filter_map(|request| request.promise()).for_each(|it| build::free_slot(state, it));
    result.map_or_else(|panic| resume_unwind(panic), |()| Recorded { registry, queue })
}

/// Gives `event`, which is of `op`, to the type `index` alone. Returns also the number of calls.
fn hear_isolated(
    state: &mut State,
    index: u32,
    op: Op,
    mut event: Values,
    target: Option<Entity>,
) -> (Recorded, u64) {
    let mut calls = 0;
    let recorded = isolated(state, 0.0, &mut |state| {
        if target.is_none_or(|target| state.contains(target)) {
            std::mem::swap(state.queue().first_values(op.subject()), &mut event);
            calls = deliver::call_subscribers(state, op, target, |it| it == index).calls;
            state.queue().drop_first_event(op);
        }
    });
    (recorded, calls)
}

/// The requests of one trial.
struct Recorded {
    registry: &'static Registry,
    queue: RequestQueue,
}

impl Recorded {
    /// The values of the type `index` that came with `wanted` requests, each with its target.
    fn values(&self, index: u32, wanted: &[Action]) -> Vec<(Option<Entity>, ValueRef<'_>)> {
        let owners = self.queue.iter().flat_map(|request| {
            let own = request.task.value_types().into_iter().filter(|&it| it == index);
            std::iter::repeat_n(request.header(), own.count())
        });
        let owners = owners.enumerate().filter(|(_, it)| wanted.contains(&it.op.action()));
        owners.filter_map(|(at, it)| Some((it.target, self.queue.value(index, at)?))).collect()
    }

    fn targets(&self, wanted: Op) -> Vec<Entity> {
        let found = self.queue.iter().filter(|request| request.task.op() == wanted);
        found.filter_map(|request| request.target).collect()
    }
}

/// What a Behavior or System requested in a [`Trial`].
pub struct Requests<W: Schema>(Recorded, PhantomData<fn() -> W>);

impl<W: Schema> Requests<W> {
    pub(crate) fn queue(&self) -> &RequestQueue {
        &self.0.queue
    }

    fn values<T: Listed<W>>(&self, wanted: &[Action]) -> Vec<(Option<Entity>, &T)> {
        let values = self.0.values(T::INDEX, wanted).into_iter();
        values.map(|(target, value)| (target, value.get())).collect()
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
        self.0.targets(Op::new(Action::Remove, T::INDEX))
    }

    /// The entities that were to be despawned.
    pub fn despawned(&self) -> Vec<Entity> {
        self.0.targets(Op::new(Action::Despawn, 0))
    }

    /// How many requests were made, of all sorts.
    pub fn len(&self) -> usize {
        self.0.queue.len()
    }

    /// Whether no request was made.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

impl<W: Schema> fmt::Debug for Requests<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Recorded { registry, queue } = &self.0;
        let describe = |request: Request| (registry.describe(request.task.op()), request.target);
        f.debug_list().entries(queue.iter().map(describe)).finish()
    }
}
