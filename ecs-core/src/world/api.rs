//! The methods of every world.

use super::blueprint::Blueprint;
use super::bundle::{Insert, Spawn, Starts, Supply};
use super::query::{self, Disjoint, Query, ReadOnly};
use super::spawn::{self, Store};
use crate::base::dropped::{Dropped, Refusal, Unmet};
use crate::base::entity::Entity;
use crate::base::error::{Error, Result};
use crate::base::facts::Sort;
use crate::base::sets::Empty;
use crate::engine::limits::Limits;
use crate::engine::schema::{Listed, Output, ScheduleOf, Schema, TypedState};
use crate::engine::state::{State, clear_on_panic};
use crate::engine::{build, drops, schedule};
use crate::logic::cx::Cx;
use crate::logic::guarded::write;
use crate::logic::iter::Iter;
use crate::logic::outbox::Outlet;
use crate::logic::roles::{Component, GameEvent, LocalEvent, Resource};
use crate::mail::outputs::Drain;
use crate::mail::request::{Action, Header, Op, Origin, Task};
use crate::mail::timers::Timer;
use crate::storage::hierarchy::Children;
use crate::storage::sweep::Isa;

/// The methods of a type marked [`#[world]`](macro@crate::world).
///
/// [`send`](Self::send), [`post`](Self::post) and the timer methods wait for the next
/// [`flush`](Self::flush) or [`tick`](Self::tick). The others act at once: `Attached`, `Detached`
/// and a guard's `notify` run inside the call, and the requests that they make wait.
///
/// If user code panics, the world stays usable and every Behavior keeps the Attributes that it
/// requires. Waiting requests are dropped, and the values of Attributes are unspecified.
pub trait World: Schema {
    /// An empty world, whose resources and Systems start from `Default`.
    ///
    #[doc = include_str!("../../docs/world/new.md")]
    fn new() -> Self
    where
        Self: Starts<Empty>,
    {
        let mut state = State::empty(Self::__registry());
        start(&mut state);
        Self::__wrap(TypedState::new(state))
    }

    /// An empty world with the given resources and Systems. The others start from `Default`.
    ///
    #[doc = include_str!("../../docs/world/with.md")]
    fn with(values: impl Supply<Self>) -> Self {
        let mut world = TypedState::new(State::empty(Self::__registry()));
        values.unpack(&mut Store::<Self, false>::new(&mut world, 0));
        start(&mut world.state);
        Self::__wrap(world)
    }

    /// Makes an entity from a tuple, a prefab or one value.
    ///
    /// # Panics
    /// If the world has used up its four billion slots.
    ///
    #[doc = include_str!("../../docs/world/spawn.md")]
    #[inline]
    fn spawn<B: Spawn<Self>>(&mut self, bundle: B) -> Entity {
        clear_on_panic(
            self.__state_mut(),
            #[inline(always)]
            |world| spawn::spawn(world, bundle),
        )
    }

    /// Spawns each of `bundles`, and returns the handles in order. The world ends up as it would
    /// after that many calls of [`spawn`](Self::spawn).
    ///
    #[doc = include_str!("../../docs/world/spawn_batch.md")]
    fn spawn_batch<B: Spawn<Self>>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        clear_on_panic(self.__state_mut(), |world| spawn::spawn_batch(world, bundles.into_iter()))
    }

    /// Despawns `entity` and its descendants. Returns whether it was alive.
    ///
    #[doc = include_str!("../../docs/world/despawn.md")]
    #[inline]
    fn despawn(&mut self, entity: Entity) -> bool {
        despawn(&mut self.__state_mut().state, entity)
    }

    /// Whether `entity` is alive.
    #[inline]
    fn contains(&self, entity: Entity) -> bool {
        self.__state().state.entities.slots.contains(entity)
    }

    /// How many entities are alive.
    #[inline]
    fn len(&self) -> usize {
        self.__state().state.entities.slots.len
    }

    /// Whether no entity is alive.
    #[inline]
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The Attribute or Behavior `T` of `entity`.
    ///
    #[doc = include_str!("../../docs/world/get.md")]
    #[inline]
    fn get<T: Component + Listed<Self>>(&self, entity: Entity) -> Option<&T> {
        let world = self.__state();
        // In this order, a loop of lookups can load the column's addresses once.
        world.column::<T>().get(entity.slot()).filter(|_| world.state.contains(entity))
    }

    /// Changes the `T` of `entity`, through its guard if it has one. Returns what `change` returns,
    /// or `None` if there is no such value.
    ///
    #[doc = include_str!("../../docs/world/modify.md")]
    #[inline]
    fn modify<T: Component + Listed<Self>, R>(
        &mut self,
        entity: Entity,
        change: impl FnOnce(&mut T) -> R,
    ) -> Option<R> {
        let world = self.__state_mut();
        let slot = world.state.entities.live_slot(entity)?;
        clear_on_panic(world, |world| {
            let (columns, beside) = world.split();
            let value = columns.into_column::<T>().get_mut(slot)?;
            let outlet = Outlet::new(beside.entities, beside.outbox, beside.timers, T::INDEX);
            Some(write(value, &mut Cx::new(outlet, None, None, Some(entity)), |value, _| {
                change(value)
            }))
        })
    }

    /// Puts a tuple, a prefab or one value on `entity`. Over an Attribute, that counts as a write.
    /// Over a Behavior, the old one is detached and the new one attached.
    ///
    /// # Errors
    /// [`Error::Dead`], or [`Error::Missing`] if a Behavior would lack an Attribute that it requires.
    ///
    #[doc = include_str!("../../docs/world/insert.md")]
    #[inline]
    fn insert<B: Insert<Self>>(&mut self, entity: Entity, bundle: B) -> Result {
        let world = self.__state_mut();
        if !world.state.contains(entity) {
            return Err(Error::Dead { entity });
        }
        let inserted = clear_on_panic(world, |world| spawn::insert(world, entity, bundle));
        inserted.map_err(|unmet| missing(&world.state, entity, unmet))
    }

    /// Takes the Attribute or Behavior `T` off `entity`.
    ///
    /// # Errors
    /// [`Error::Dead`], [`Error::Absent`], or [`Error::Required`] if a Behavior there requires `T`.
    ///
    #[doc = include_str!("../../docs/world/remove.md")]
    #[inline]
    fn remove<T: Component + Listed<Self>>(&mut self, entity: Entity) -> Result<T> {
        let world = self.__state_mut();
        if !world.state.contains(entity) {
            return Err(Error::Dead { entity });
        }
        let is_attribute = const { matches!(T::FACTS.sort, Sort::Attribute) };
        if !(is_attribute && build::is_free_to_go(&world.state, T::INDEX, entity)) {
            prepare_removal(&mut world.state, T::INDEX, entity)?;
        }
        let removed = world.column_mut::<T>().remove(entity.slot());
        removed.ok_or_else(|| Error::Absent { entity, name: world.state.registry.name(T::INDEX) })
    }

    /// Iterates over the entities that match `Q`, which is made of [`Entity`], `&T`, `Option<_>`,
    /// [`With<T>`](crate::With), [`Without<T>`](crate::Without) and tuples.
    ///
    #[doc = include_str!("../../docs/world/query.md")]
    #[inline]
    fn query<Q: Query<Self> + ReadOnly>(&self) -> Iter<'_, Q::Source<'_>> {
        query::query::<Self, Q>(self.__state())
    }

    /// As [`query`](Self::query), but `Q` may also have `&mut T` for a
    /// [plain Attribute](crate::PlainAttribute).
    ///
    #[doc = include_str!("../../docs/world/query_mut.md")]
    #[inline]
    fn query_mut<Q: Query<Self> + Disjoint<Self>>(&mut self) -> Iter<'_, Q::Source<'_>> {
        query::query_mut::<Self, Q>(self.__state_mut())
    }

    /// The resource `R`.
    #[inline]
    fn resource<R: Resource + Listed<Self>>(&self) -> &R {
        self.__state().column::<R>().get(0).expect(HAS_RESOURCES)
    }

    /// The resource `R`, to change.
    ///
    #[doc = include_str!("../../docs/world/resource_mut.md")]
    #[inline]
    fn resource_mut<R: Resource + Listed<Self>>(&mut self) -> &mut R {
        self.__state_mut().column_mut::<R>().get_mut(0).expect(HAS_RESOURCES)
    }

    /// Queues a local event for `entity`.
    ///
    #[doc = include_str!("../../docs/world/send.md")]
    #[inline]
    fn send<E: LocalEvent + Listed<Self>>(&mut self, entity: Entity, event: E) {
        queue(&mut self.__state_mut().state, E::INDEX, event, Some(entity));
    }

    /// Queues a game-level event.
    #[inline]
    fn post<E: GameEvent + Listed<Self>>(&mut self, event: E) {
        queue(&mut self.__state_mut().state, E::INDEX, event, None);
    }

    /// Sends a local event after `seconds` of game time. See [`Timer`].
    fn send_after<E>(&mut self, seconds: f32, entity: Entity, event: E) -> Timer
    where
        E: LocalEvent + Listed<Self>,
    {
        let state = &mut self.__state_mut().state;
        state.queue().new_values(E::INDEX).push(event);
        set_timer(state, E::INDEX, seconds, Some(entity))
    }

    /// Posts a game-level event after `seconds` of game time. See [`Timer`].
    ///
    #[doc = include_str!("../../docs/world/post_after.md")]
    fn post_after<E: GameEvent + Listed<Self>>(&mut self, seconds: f32, event: E) -> Timer {
        let state = &mut self.__state_mut().state;
        state.queue().new_values(E::INDEX).push(event);
        set_timer(state, E::INDEX, seconds, None)
    }

    /// Stops `timer`, unless it has fired.
    fn cancel(&mut self, timer: Timer) {
        self.__state_mut().state.outbox().request(Task::CancelTimer(timer), None, Origin::HOST);
    }

    /// Hands over the output events `E` since the last call, in order, each with its target (`None`
    /// for a game-level event). They pile up until they are drained. Dropping the iterator drops
    /// those that it has not yielded.
    ///
    #[doc = include_str!("../../docs/world/drain.md")]
    fn drain<E: Output<Self> + Listed<Self>>(&mut self) -> Drain<'_, E> {
        self.__state_mut().state.outputs[E::INDEX as usize].drain()
    }

    /// Carries out the waiting requests, and all that they set off.
    ///
    /// # Errors
    /// [`Error::Runaway`] if a chain of requests was cut. Everything else has run.
    fn flush(&mut self) -> Result {
        schedule::flush(&mut self.__state_mut().state)
    }

    /// Moves time on by `dt` seconds: flushes, fires the timers that have ended, then runs the main
    /// schedule.
    ///
    /// # Errors
    /// [`Error::Runaway`] if a chain of requests was cut; the rest of the tick has run.
    /// [`Error::InvalidDt`] if `dt` is negative or not finite; nothing has run.
    ///
    #[doc = include_str!("../../docs/world/tick.md")]
    fn tick(&mut self, dt: f32) -> Result {
        schedule::tick(&mut self.__state_mut().state, dt)
    }

    /// Flushes, then runs the further schedule `S` with `dt`. Time, timers and the tick number stand
    /// still.
    ///
    /// # Errors
    /// As for [`tick`](Self::tick).
    ///
    #[doc = include_str!("../../docs/world/run.md")]
    fn run<S: ScheduleOf<Self>>(&mut self, dt: f32) -> Result {
        schedule::run(&mut self.__state_mut().state, S::PLACE, dt)
    }

    /// The sum of the `dt` of all ticks, in seconds.
    fn time(&self) -> f64 {
        self.__state().state.entities.clock.time
    }

    /// How many ticks have run.
    fn ticks(&self) -> u64 {
        self.__state().state.entities.clock.ticks
    }

    /// Sets the seed of [`Cx::rng`](crate::Cx::rng). It starts as 0.
    fn set_seed(&mut self, seed: u64) {
        self.__state_mut().state.entities.clock.seed = seed;
    }

    /// Makes `child` the last child of `parent`, taking it from any parent that it had.
    ///
    /// # Errors
    /// [`Error::Dead`], or [`Error::Cycle`] if `parent` is `child` or one of its descendants.
    ///
    #[doc = include_str!("../../docs/world/set_parent.md")]
    fn set_parent(&mut self, child: Entity, parent: Entity) -> Result {
        set_parent(&mut self.__state_mut().state, child, parent)
    }

    /// Takes `child` from its parent, and returns that parent.
    fn remove_parent(&mut self, child: Entity) -> Option<Entity> {
        remove_parent(&mut self.__state_mut().state, child)
    }

    /// The parent of `entity`.
    #[inline]
    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.__state().state.entities.parent(entity)
    }

    /// The children of `entity`, in the order in which they were linked.
    #[inline]
    fn children(&self, entity: Entity) -> Children<'_> {
        self.__state().state.entities.children(entity)
    }

    /// The requests that were dropped since the world was made or
    /// [`clear_dropped`](Self::clear_dropped) was called, counted by sender, request and reason.
    fn dropped(&self) -> Vec<Dropped> {
        drops::list(&self.__state().state)
    }

    /// Forgets the counts of [`dropped`](Self::dropped).
    fn clear_dropped(&mut self) {
        let state = &mut self.__state_mut().state;
        state.dropped.clear();
        state.registry.extensions().for_each(|extension| extension.clear_dropped(state));
    }

    /// How much one request may set off.
    fn limits(&self) -> Limits {
        self.__state().state.chain.limits
    }

    /// Sets how much one request may set off.
    fn set_limits(&mut self, limits: Limits) {
        self.__state_mut().state.chain.limits = limits;
    }

    /// Sets how many threads a step may use, the calling one included, up to 256. The default, 0,
    /// shares one pool, with a thread for each core, among all worlds. Results are the same for any count.
    ///
    /// It does nothing without the `parallel` feature, or on WebAssembly.
    fn set_threads(&mut self, count: usize) {
        self.__state_mut().state.scheduler.set_threads(count);
    }

    /// Who reads, writes, posts and hears what in this world, from the declarations alone.
    fn blueprint() -> Blueprint {
        Blueprint::of(Self::__registry())
    }
}

impl<W: Schema> World for W {}

const HAS_RESOURCES: &str = "a world has all its resources from the start";

// What does not depend on the world's type is down here, so that it is compiled once.

/// Gives a new world the resources and Systems that it was not given.
fn start(state: &mut State) {
    (0..state.registry.entries.len() as u32).for_each(|index| build::start(state, index));
}

pub(crate) fn despawn(state: &mut State, entity: Entity) -> bool {
    let alive = state.contains(entity);
    if alive {
        clear_on_panic(state, |state| crate::engine::despawn::for_host(state, entity));
    }
    alive
}

#[cold]
fn missing(state: &State, entity: Entity, unmet: Unmet) -> Error {
    let (behavior, attribute) = state.registry.names(unmet);
    Error::Missing { entity, behavior, attribute }
}

fn prepare_removal(state: &mut State, index: u32, entity: Entity) -> Result {
    clear_on_panic(state, |state| build::prepare_removal(state, index, entity)).map_err(
        |requirer| {
            let (behavior, attribute) = (requirer.name.into_owned(), state.registry.name(index));
            Error::Required { entity, behavior, attribute }
        },
    )
}

#[inline]
fn queue<E: 'static>(state: &mut State, index: u32, event: E, target: Option<Entity>) {
    let queue = state.queue();
    queue.new_values(index).push(event);
    queue.push_header(Header { op: Op::new(Action::Event, index), target, origin: Origin::HOST });
}

/// Requests a timer for the `event` that has just been pushed.
fn set_timer(state: &mut State, event: u32, seconds: f32, target: Option<Entity>) -> Timer {
    let (due, timer) = (state.entities.clock.after(seconds), state.outbox().next_timer());
    state.outbox().request_timer(event, timer, due, target, Origin::HOST);
    timer
}

fn remove_parent(state: &mut State, child: Entity) -> Option<Entity> {
    state.entities.live_slot(child)?;
    clear_on_panic(state, |state| build::remove_parent(state, child))
}

fn set_parent(state: &mut State, child: Entity, parent: Entity) -> Result {
    state.entities.live_slot(child).ok_or(Error::Dead { entity: child })?;
    clear_on_panic(state, |state| build::set_parent(state, child, parent)).map_err(|refusal| {
        match refusal {
            Refusal::Cycle => Error::Cycle { child, parent },
            _ => Error::Dead { entity: parent },
        }
    })
}

/// For tests that compare the paths: keeps `world` off wide instructions, or makes it use threads
/// however small the work.
pub fn force_path<W: Schema>(world: &mut W, baseline: bool, always_threads: bool) {
    let state = &mut world.__state_mut().state;
    state.entities.isa = if baseline { Isa::BASELINE } else { Isa::detect() };
    state.scheduler.force_threads(always_threads);
}
