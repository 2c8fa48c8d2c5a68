//! The context that logic runs in.

use super::declared::{
    Addressed, Despawns, HasEntity, InsertedBy, Parents, PeekedBy, PostedBy, SpawnedBy, Standalone,
};
use super::iter::Iter;
use super::marked::Marked;
use super::outbox::Outlet;
use super::roles::{Behavior, Component, LocalEvent, Logic, System};
use super::staging::{SpawnRequest, StageFn};
use super::views::{Peek, PeekQuery};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::hash::combine;
use crate::base::random::Random;
use crate::mail::request::{Action, Op, Origin, Task};
use crate::mail::terms::Terms;
use crate::mail::timers::Timer;
use crate::storage::column::UntypedColumn;
use crate::storage::hierarchy::Children;
use std::fmt;

/// One run of a step's `update` over its entities.
#[derive(Clone, Copy)]
pub struct Pass {
    /// Counts the passes of this world, which makes the timers set in each distinct.
    pub(crate) serial: u64,
    /// Tells this pass's random streams from those of the same type's other passes.
    pub(crate) salt: u64,
}

/// What `B` can see of the world beyond its `me`, and where it makes requests.
///
/// A *request* (posting, sending, spawning, applying, inserting, removing, detaching, despawning,
/// linking, setting a timer) is carried out after the current step or event, in the order made. One
/// that is aimed at a dead entity is dropped and counted; see
/// [`World::dropped`](crate::World::dropped).
pub struct Cx<'a, B: Marked> {
    pub(crate) outlet: Outlet<'a>,
    peeks: Option<B::Peeks<'a>>,
    /// In a System's turn, all the world's. Their values may be being written.
    pub(crate) columns: &'a [UntypedColumn],
    /// Its salt has been mixed with the key of this type's streams in this tick.
    pass: Option<Pass>,
    /// The own entity, or for a System the target of the local event in hand.
    entity: Option<Entity>,
    random: Option<Random>,
    timers_set: u32,
}

impl<'a, B: Marked> Cx<'a, B> {
    #[inline(always)]
    pub(crate) fn new(
        outlet: Outlet<'a>,
        peeks: Option<B::Peeks<'a>>,
        pass: Option<Pass>,
        entity: Option<Entity>,
    ) -> Self {
        // This is the same for all its entities. It is left out of code that never rolls.
        let stream = |salt| {
            combine(outlet.entities.clock.stream(outlet.outbox.name_key(outlet.sender)), salt)
        };
        let pass = pass.map(|pass| Pass { salt: stream(pass.salt), ..pass });
        Self { outlet, peeks, columns: &[], pass, entity, random: None, timers_set: 0 }
    }

    /// Starts the next call.
    #[inline(always)]
    pub(crate) fn visit(&mut self, entity: Option<Entity>) {
        self.entity = entity;
        self.random = None;
        self.timers_set = 0;
    }

    #[inline(always)]
    pub(crate) fn own(&self) -> Option<Entity> {
        if const { B::FACTS.sort.is_single() } { None } else { self.entity }
    }

    #[inline(always)]
    pub(crate) fn origin(&self) -> Origin {
        Origin { sender: self.outlet.sender, entity: self.own() }
    }

    #[inline(always)]
    pub(crate) fn spawn_request(&self, target: Option<Entity>) -> SpawnRequest<'a> {
        SpawnRequest { outlet: self.outlet, target, origin: self.origin(), terms: Terms::NONE }
    }

    /// Where `post` sends an `E`.
    #[inline(always)]
    pub(crate) fn address<E: Marked>(&self) -> Option<Entity> {
        if const { matches!(E::FACTS.sort, Sort::GameEvent) } { None } else { self.own() }
    }

    #[inline(always)]
    fn request(&self, action: Action, subject: u32, target: Option<Entity>) {
        self.outlet.outbox.request_plain(Op::new(action, subject), target, self.origin());
    }

    /// Posts `Changed<B>`.
    #[inline]
    pub(crate) fn announce(&self, before: B, after: B) {
        self.outlet.outbox.announce(before, after, self.origin());
    }

    #[inline(always)]
    fn submit<T: Marked>(&self, action: Action, port: usize, value: T, target: Option<Entity>) {
        self.outlet.outbox.submit(action, port, value, target, self.origin());
    }

    #[inline]
    fn build<P: SpawnedBy<B>>(&self, prefab: P, target: Option<Entity>) -> Entity {
        let (port, StageFn(stage)) = self.outlet.outbox.prefab(self.outlet.sender, P::PORT);
        stage(prefab, port, SpawnRequest { terms: &port.terms, ..self.spawn_request(target) })
    }

    /// What `B` peeks at of `T`.
    #[inline(always)]
    pub(crate) fn peeked<T: PeekedBy<B>>(&self) -> Option<Peek<'a, T>> {
        self.peeks.as_ref().map(T::peek)
    }

    /// The column of the entry `at` of a System's `reads` and `writes`.
    #[inline(always)]
    pub(super) fn viewed(&self, at: usize) -> &'a UntypedColumn {
        let Outlet { outbox, sender, .. } = self.outlet;
        &self.columns[outbox.senders[sender as usize].accessed[at] as usize]
    }

    pub(crate) fn schedule<E: PostedBy<B>>(
        &mut self,
        seconds: f32,
        target: Option<Entity>,
        event: E,
    ) -> Timer {
        let Outlet { entities, outbox, sender, .. } = self.outlet;
        let timer = match self.pass {
            Some(pass) => Timer::in_pass(pass.serial, self.own(), &mut self.timers_set),
            None => outbox.next_timer(),
        };
        let (event, due) =
            (outbox.push_value(sender, E::PORT, event), entities.clock.after(seconds));
        outbox.request_timer(event, timer, due, target, self.origin());
        timer
    }

    /// The length of this tick, in seconds. It is 0 outside a tick.
    #[inline(always)]
    pub fn dt(&self) -> f32 {
        self.outlet.dt
    }

    /// The entity that this Behavior or Attribute is on.
    #[inline(always)]
    pub fn entity(&self) -> Entity
    where
        B: HasEntity,
    {
        self.entity.unwrap_or(Entity::DEAD)
    }

    /// In a System, the entity that the local event in hand was sent to; otherwise `None`.
    #[inline(always)]
    pub fn target(&self) -> Option<Entity>
    where
        B: System,
    {
        self.entity
    }

    /// The sum of the `dt` of all ticks, this one included, in seconds.
    #[inline(always)]
    pub fn time(&self) -> f64
    where
        B: Logic,
    {
        self.outlet.entities.clock.time
    }

    /// The number of this tick. The first is 1.
    #[inline(always)]
    pub fn ticks(&self) -> u64
    where
        B: Logic,
    {
        self.outlet.entities.clock.ticks
    }

    /// A random stream that depends only on the world's seed, the tick, the entity and the name of
    /// `B`. Each call of a handler gets fresh numbers, and no other type's rolls affect them.
    ///
    #[doc = include_str!("../../docs/cx/rng.md")]
    #[inline(always)]
    pub fn rng(&mut self) -> &mut Random
    where
        B: Logic,
    {
        let (outlet, pass, own) = (self.outlet, self.pass, self.own());
        self.random.get_or_insert_with(
            #[inline(always)]
            || {
                let stream = match pass {
                    Some(pass) => pass.salt,
                    None => outlet.outbox.next_stream(&outlet.entities.clock, outlet.sender, own),
                };
                Random::new(combine(stream, own.map_or(0, Entity::to_bits)))
            },
        )
    }

    /// Whether `entity` is alive. One that [`spawn`](Self::spawn) has just promised is not yet.
    #[inline(always)]
    pub fn contains(&self, entity: Entity) -> bool
    where
        B: Logic,
    {
        self.outlet.entities.slots.contains(entity)
    }

    /// The parent of `entity`.
    #[inline]
    pub fn parent(&self, entity: Entity) -> Option<Entity>
    where
        B: Logic,
    {
        self.outlet.entities.parent(entity)
    }

    /// The children of `entity`, in the order in which they were linked.
    #[inline]
    pub fn children(&self, entity: Entity) -> Children<'a>
    where
        B: Logic,
    {
        self.outlet.entities.children(entity)
    }

    /// Any entity's `T`. Needs `peeks = T`.
    ///
    /// If `B` also writes `T`, this is the value from before `B`'s turn in this step or event.
    ///
    #[doc = include_str!("../../docs/cx/peek.md")]
    #[inline(always)]
    pub fn peek<T: PeekedBy<B> + Component>(&self, entity: Entity) -> Option<&'a T> {
        self.peeked()?.get(entity)
    }

    /// A query over every entity but the own one. Each Attribute in it needs `peeks`.
    ///
    #[doc = include_str!("../../docs/cx/others.md")]
    #[inline(always)]
    pub fn others<Q: PeekQuery<B>>(&self) -> Iter<'a, Q::Source<'a>>
    where
        B: Behavior,
    {
        let peeks = self.peeks.as_ref().expect("a Behavior's context has its peeks");
        super::views::others::<B, Q>(peeks, self.outlet.entities, self.own())
    }

    /// Posts a local event to the own entity, or a game-level one to all. Needs `posts = E`.
    ///
    #[doc = include_str!("../../docs/cx/post.md")]
    #[inline(always)]
    pub fn post<E>(&mut self, event: E)
    where
        E: PostedBy<B> + Addressed<B, E::Kind, B::Kind>,
    {
        self.submit(Action::Event, E::PORT, event, self.address::<E>());
    }

    /// Sends a local event to `entity`. Needs `posts = E`.
    ///
    #[doc = include_str!("../../docs/cx/send.md")]
    #[inline(always)]
    pub fn send<E: PostedBy<B> + LocalEvent>(&mut self, entity: Entity, event: E)
    where
        B: Logic,
    {
        self.submit(Action::Event, E::PORT, event, Some(entity));
    }

    /// Like [`post`](Self::post), but after `seconds` of game time. See [`Timer`].
    ///
    #[doc = include_str!("../../docs/cx/post_after.md")]
    pub fn post_after<E>(&mut self, seconds: f32, event: E) -> Timer
    where
        B: Logic,
        E: PostedBy<B> + Addressed<B, E::Kind, B::Kind>,
    {
        self.schedule(seconds, self.address::<E>(), event)
    }

    /// Like [`send`](Self::send), but after `seconds` of game time. See [`Timer`].
    pub fn send_after<E>(&mut self, seconds: f32, entity: Entity, event: E) -> Timer
    where
        B: Logic,
        E: PostedBy<B> + LocalEvent,
    {
        self.schedule(seconds, Some(entity), event)
    }

    /// Stops `timer`, if it has not fired by the time this request is carried out.
    pub fn cancel(&mut self, timer: Timer)
    where
        B: Logic,
    {
        self.outlet.outbox.request(Task::CancelTimer(timer), None, self.origin());
    }

    /// Spawns `prefab`. Needs `spawns = P`.
    ///
    /// The handle counts as dead until the spawn is carried out, but later requests can aim at it.
    ///
    #[doc = include_str!("../../docs/cx/spawn.md")]
    pub fn spawn<P: SpawnedBy<B> + Standalone>(&mut self, prefab: P) -> Entity {
        self.build(prefab, None)
    }

    /// Puts the parts of `prefab` on `entity`, all or none. Needs `spawns = P`.
    ///
    #[doc = include_str!("../../docs/cx/apply.md")]
    pub fn apply<P: SpawnedBy<B>>(&mut self, entity: Entity, prefab: P) {
        self.build(prefab, Some(entity));
    }

    /// Puts an Attribute on `entity`, over any that it has. Needs `inserts = T`.
    ///
    #[doc = include_str!("../../docs/cx/insert.md")]
    #[inline]
    pub fn insert<T: InsertedBy<B>>(&mut self, entity: Entity, attribute: T) {
        self.submit(Action::Insert, T::PORT, attribute, Some(entity));
    }

    /// Takes an Attribute off `entity`, unless a Behavior there requires it. Needs `inserts = T`.
    #[inline]
    pub fn remove<T: InsertedBy<B>>(&mut self, entity: Entity) {
        let index = self.outlet.outbox.port(self.outlet.sender, T::PORT);
        self.request(Action::Remove, index, Some(entity));
    }

    /// Takes this Behavior off its entity.
    ///
    #[doc = include_str!("../../docs/cx/detach.md")]
    #[inline]
    pub fn detach(&mut self)
    where
        B: Behavior,
    {
        self.request(Action::Remove, self.outlet.sender, self.own());
    }

    /// Despawns `entity` and its descendants. Needs `despawns`.
    ///
    #[doc = include_str!("../../docs/cx/despawn.md")]
    #[inline]
    pub fn despawn(&mut self, entity: Entity)
    where
        B: Despawns,
    {
        self.request(Action::Despawn, 0, Some(entity));
    }

    /// Makes `child` the last child of `parent`, unless that would form a cycle. Needs `parents`.
    pub fn set_parent(&mut self, child: Entity, parent: Entity)
    where
        B: Parents,
    {
        self.outlet.outbox.request(Task::SetParent(Some(parent)), Some(child), self.origin());
    }

    /// Takes `child` from its parent. Needs `parents`.
    pub fn remove_parent(&mut self, child: Entity)
    where
        B: Parents,
    {
        self.outlet.outbox.request(Task::SetParent(None), Some(child), self.origin());
    }
}

impl<B: Marked> fmt::Debug for Cx<'_, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut cx = f.debug_struct("Cx");
        cx.field("of", &B::FACTS.name).field("entity", &self.entity).field("dt", &self.dt());
        cx.finish_non_exhaustive()
    }
}
