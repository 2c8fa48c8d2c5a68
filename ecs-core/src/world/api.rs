//! The methods of every world.

use super::bundle::{Sink, Starts, Supply};
use super::query::{Query, ReadOnly};
use super::schema::{Lanes, Output, ScheduleOf, Schema, column, column_mut};
use super::state::State;
use crate::check::sets::Empty;
use crate::marked::Sort;
use crate::run::dropped::Refusal;
use crate::run::request::Origin;
use crate::{
    Blueprint, Children, Component, Disjoint, Drain, Dropped, Entity, Error, GameEvent, Insert,
    Iter, Limits, Listed, LocalEvent, Resource, Result, Spawn, Timer,
};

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
        start(State::empty())
    }

    /// An empty world with the given resources and Systems. The others start from `Default`.
    ///
    #[doc = include_str!("../../docs/world/with.md")]
    fn with(values: impl Supply<Self>) -> Self {
        struct Store<W: Schema>(State<W>);

        impl<W: Schema> Sink<W> for Store<W> {
            fn part<T: Listed<W>>(&mut self, value: T) {
                self.0.store(0, value);
            }
        }

        let mut store = Store(State::empty());
        values.unpack(&mut store);
        start(store.0)
    }

    /// Makes an entity from a tuple, a prefab or one value.
    ///
    /// # Panics
    /// If the world has used up its four billion slots.
    ///
    #[doc = include_str!("../../docs/world/spawn.md")]
    #[inline]
    fn spawn<B: Spawn<Self>>(&mut self, bundle: B) -> Entity {
        self.__state_mut().shielded(
            #[inline(always)]
            |state| state.spawn(bundle),
        )
    }

    /// Spawns each of `bundles`, and returns the handles in order. The world ends up as it would
    /// after that many calls of [`spawn`](Self::spawn).
    ///
    #[doc = include_str!("../../docs/world/spawn_batch.md")]
    fn spawn_batch<B: Spawn<Self>>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        self.__state_mut().shielded(|state| state.spawn_batch(bundles.into_iter()))
    }

    /// Despawns `entity` and its descendants. Returns whether it was alive.
    ///
    #[doc = include_str!("../../docs/world/despawn.md")]
    #[inline]
    fn despawn(&mut self, entity: Entity) -> bool {
        let alive = self.contains(entity);
        if alive {
            self.__state_mut().shielded(|state| state.despawn(entity));
        }
        alive
    }

    /// Whether `entity` is alive.
    #[inline]
    fn contains(&self, entity: Entity) -> bool {
        self.__state().scene.slots.contains(entity)
    }

    /// How many entities are alive.
    #[inline]
    fn len(&self) -> usize {
        self.__state().scene.slots.len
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
        let state = self.__state();
        // In this order, a loop of lookups can load the column's addresses once.
        let value = column::<Self, T>(&state.columns).get(entity.slot());
        value.filter(|_| state.scene.slots.contains(entity))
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
        let state = self.__state_mut();
        state.scene.live_slot(entity)?;
        state.shielded(|state| state.write(entity, change))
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
        let state = self.__state_mut();
        if !state.scene.slots.contains(entity) {
            return Err(Error::Dead { entity });
        }
        state.shielded(|state| state.insert(entity, bundle)).map_err(|unmet| {
            let (behavior, attribute) = state.registry.names(unmet);
            Error::Missing { entity, behavior, attribute }
        })
    }

    /// Takes the Attribute or Behavior `T` off `entity`.
    ///
    /// # Errors
    /// [`Error::Dead`], [`Error::Absent`], or [`Error::Required`] if a Behavior there requires `T`.
    ///
    #[doc = include_str!("../../docs/world/remove.md")]
    #[inline]
    fn remove<T: Component + Listed<Self>>(&mut self, entity: Entity) -> Result<T> {
        let state = self.__state_mut();
        let Some(slot) = state.scene.live_slot(entity) else { return Err(Error::Dead { entity }) };
        let requirers = &state.registry.entry(T::INDEX).required_by;
        let is_attribute = matches!(T::FACTS.sort, Sort::Attribute);
        if !is_attribute || requirers.iter().any(|&behavior| state.has(behavior, entity)) {
            state.prepare_host_removal(T::INDEX, entity)?;
        }
        let removed = column_mut::<Self, T>(&mut state.columns).remove(slot);
        removed.ok_or_else(|| Error::Absent { entity, name: state.registry.name(T::INDEX) })
    }

    /// Iterates over the entities that match `Q`, which is made of [`Entity`], `&T`, `Option<_>`,
    /// [`With<T>`](crate::With), [`Without<T>`](crate::Without) and tuples.
    ///
    #[doc = include_str!("../../docs/world/query.md")]
    #[inline]
    fn query<Q: Query<Self> + ReadOnly>(&self) -> Iter<'_, Q::Source<'_>> {
        self.__state().query::<Q>()
    }

    /// As [`query`](Self::query), but `Q` may also have `&mut T` for a
    /// [plain Attribute](crate::PlainAttribute).
    ///
    #[doc = include_str!("../../docs/world/query_mut.md")]
    #[inline]
    fn query_mut<Q: Query<Self> + Disjoint<Self>>(&mut self) -> Iter<'_, Q::Source<'_>> {
        self.__state_mut().query_mut::<Q>()
    }

    /// The resource `R`.
    #[inline]
    fn resource<R: Resource + Listed<Self>>(&self) -> &R {
        column::<Self, R>(&self.__state().columns).get(0).expect(HAS_RESOURCES)
    }

    /// The resource `R`, to change.
    ///
    #[doc = include_str!("../../docs/world/resource_mut.md")]
    #[inline]
    fn resource_mut<R: Resource + Listed<Self>>(&mut self) -> &mut R {
        column_mut::<Self, R>(&mut self.__state_mut().columns).get_mut(0).expect(HAS_RESOURCES)
    }

    /// Queues a local event for `entity`.
    ///
    #[doc = include_str!("../../docs/world/send.md")]
    #[inline]
    fn send<E: LocalEvent + Listed<Self>>(&mut self, entity: Entity, event: E) {
        self.__state_mut().queue(event, Some(entity));
    }

    /// Queues a game-level event.
    #[inline]
    fn post<E: GameEvent + Listed<Self>>(&mut self, event: E) {
        self.__state_mut().queue(event, None);
    }

    /// Sends a local event after `seconds` of game time. See [`Timer`].
    fn send_after<E>(&mut self, seconds: f32, entity: Entity, event: E) -> Timer
    where
        E: LocalEvent + Listed<Self>,
    {
        self.__state_mut().queue_after(seconds, event, Some(entity))
    }

    /// Posts a game-level event after `seconds` of game time. See [`Timer`].
    ///
    #[doc = include_str!("../../docs/world/post_after.md")]
    fn post_after<E: GameEvent + Listed<Self>>(&mut self, seconds: f32, event: E) -> Timer {
        self.__state_mut().queue_after(seconds, event, None)
    }

    /// Stops `timer`, unless it has fired.
    fn cancel(&mut self, timer: Timer) {
        self.__state_mut().desk().cancel(timer, Origin::HOST);
    }

    /// Hands over the output events `E` since the last call, in order, each with its target (`None`
    /// for a game-level event). They pile up until they are drained. Dropping the iterator drops
    /// those that it has not yielded.
    ///
    #[doc = include_str!("../../docs/world/drain.md")]
    fn drain<E: Output<Self> + Listed<Self>>(&mut self) -> Drain<'_, E> {
        Drain(E::field_mut::<Lanes>(&mut self.__state_mut().mail().lanes).kept.drain(..))
    }

    /// Carries out the waiting requests, and all that they set off.
    ///
    /// # Errors
    /// [`Error::Runaway`] if a chain of requests was cut. Everything else has run.
    fn flush(&mut self) -> Result {
        self.__state_mut().advance(0.0, State::drain)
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
        self.__state_mut().tick(dt)
    }

    /// Flushes, then runs the further schedule `S` with `dt`. Time, timers and the tick number stand
    /// still.
    ///
    /// # Errors
    /// As for [`tick`](Self::tick).
    ///
    #[doc = include_str!("../../docs/world/run.md")]
    fn run<S: ScheduleOf<Self>>(&mut self, dt: f32) -> Result {
        self.__state_mut().advance(dt, |state| {
            state.drain();
            state.run_schedule(S::PLACE);
        })
    }

    /// The sum of the `dt` of all ticks, in seconds.
    fn time(&self) -> f64 {
        self.__state().scene.clock.time
    }

    /// How many ticks have run.
    fn ticks(&self) -> u64 {
        self.__state().scene.clock.ticks
    }

    /// Sets the seed of [`Cx::rng`](crate::Cx::rng). It starts as 0.
    fn set_seed(&mut self, seed: u64) {
        self.__state_mut().scene.clock.seed = seed;
    }

    /// Makes `child` the last child of `parent`, taking it from any parent that it had.
    ///
    /// # Errors
    /// [`Error::Dead`], or [`Error::Cycle`] if `parent` is `child` or one of its descendants.
    ///
    #[doc = include_str!("../../docs/world/set_parent.md")]
    fn set_parent(&mut self, child: Entity, parent: Entity) -> Result {
        let state = self.__state_mut();
        state.scene.live_slot(child).ok_or(Error::Dead { entity: child })?;
        state.set_parent(child, parent).map_err(|refusal| match refusal {
            Refusal::Cycle => Error::Cycle { child, parent },
            _ => Error::Dead { entity: parent },
        })
    }

    /// Takes `child` from its parent, and returns that parent.
    fn remove_parent(&mut self, child: Entity) -> Option<Entity> {
        let scene = &mut self.__state_mut().scene;
        scene.live_slot(child).and_then(|_| scene.hierarchy.unlink(child))
    }

    /// The parent of `entity`.
    #[inline]
    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.__state().scene.parent(entity)
    }

    /// The children of `entity`, in the order in which they were linked.
    #[inline]
    fn children(&self, entity: Entity) -> Children<'_> {
        self.__state().scene.children(entity)
    }

    /// The requests that were dropped since the world was made or
    /// [`clear_dropped`](Self::clear_dropped) was called, counted by sender, request and reason.
    fn dropped(&self) -> Vec<Dropped> {
        let State { registry, dropped, .. } = self.__state();
        let describe = |(&(sender, op, refusal), &count)| Dropped {
            sender: registry.sender_name(sender),
            request: registry.describe(op),
            reason: registry.explain(refusal),
            count,
        };
        let dropped = dropped.iter().map(describe);
        #[cfg(feature = "scripts")]
        let dropped = dropped.chain(self.__state().scripts.log.dropped());
        dropped.collect()
    }

    /// Forgets the counts of [`dropped`](Self::dropped).
    fn clear_dropped(&mut self) {
        self.__state_mut().dropped.clear();
        #[cfg(feature = "scripts")]
        self.__state_mut().scripts.log.clear_dropped();
    }

    /// How much one request may set off.
    fn limits(&self) -> Limits {
        self.__state().limits
    }

    /// Sets how much one request may set off.
    fn set_limits(&mut self, limits: Limits) {
        self.__state_mut().limits = limits;
    }

    /// Sets how many threads a step may use, the calling one included, up to 256. The default, 0,
    /// shares rayon's global pool. Results are the same for any count.
    ///
    /// It does nothing without the `parallel` feature, or on WebAssembly.
    fn set_threads(&mut self, count: usize) {
        #[cfg(feature = "parallel")]
        self.__state_mut().threads.set_count(count);
        let _ = count;
    }

    /// Who reads, writes, posts and hears what in this world, from the declarations alone.
    fn blueprint() -> Blueprint {
        Blueprint::of(Self::__registry())
    }
}

impl<W: Schema> World for W {}

const HAS_RESOURCES: &str = "a world has all its resources from the start";

fn start<W: Schema>(mut state: State<W>) -> W {
    let starts = state.registry.entries.iter().filter_map(|entry| entry.start);
    starts.for_each(|start| start(&mut state));
    W::__wrap(state)
}

/// For tests that compare the paths: keeps `world` off wide instructions, or makes it use threads
/// however small the work.
pub fn force_path<W: Schema>(world: &mut W, baseline: bool, always_threads: bool) {
    use crate::storage::sweep::Isa;
    let state = world.__state_mut();
    state.scene.isa = if baseline { Isa::BASELINE } else { Isa::detect() };
    #[cfg(feature = "parallel")]
    state.threads.force(always_threads);
    let _ = always_threads;
}
