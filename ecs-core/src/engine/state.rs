//! Everything that a world holds, and the ways to its parts.

use super::access::Env;
use super::cascade::{self, Chain};
use super::despawn::Despawns;
use super::drops::Drops;
use super::hooks::Extension;
use super::observer::Observer;
use super::registry::Registry;
use super::schedule::Scheduler;
use crate::base::entity::Entity;
use crate::logic::outbox::Outbox;
use crate::mail::outputs::Outputs;
use crate::mail::queue::RequestQueue;
use crate::mail::timers::Timers;
use crate::storage::allocator::Allocator;
use crate::storage::column::UntypedColumn;
use crate::storage::entities::Entities;
use crate::storage::presence::Presence;
use std::any::TypeId;
use std::fmt;
use std::sync::{LockResult, Mutex, MutexGuard, PoisonError};

/// A world of any type. Each part keeps itself; the modules beside this one make them work together.
pub struct State {
    pub(crate) registry: &'static Registry,
    /// By index, each of the type that the registry has there. Unsafe code relies on that, so they
    /// are never reordered, and exchanged only for a column of the same type.
    pub(crate) columns: Box<[UntypedColumn]>,
    pub(crate) entities: Entities,
    /// The mutex only makes the world `Sync`. Running never locks it.
    pub(crate) outbox: Mutex<Outbox>,
    pub(crate) timers: Timers,
    /// By index.
    pub(crate) outputs: Box<[Outputs]>,
    pub(crate) chain: Chain,
    pub(crate) scheduler: Scheduler,
    pub(crate) dropped: Drops,
    pub(crate) despawns: Despawns,
    /// Whether extensions are told when parts and entities come and go. A world becomes so when it first
    /// uses what needs that, and no result depends on it otherwise.
    pub(crate) is_hooked: bool,
    pub(crate) observer: Option<Box<dyn Observer>>,
}

/// What is used while a column is borrowed.
pub(crate) struct BesideColumns<'a> {
    pub(crate) entities: &'a mut Entities,
    pub(crate) outbox: &'a mut Outbox,
    pub(crate) timers: &'a Timers,
}

/// A panic never leaves an outbox in a state that is unsafe to use.
#[inline]
pub(crate) fn unpoisoned<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}

impl State {
    /// A world without even its resources and Systems.
    pub(crate) fn empty(registry: &'static Registry) -> Self {
        let mut entities = Entities::new();
        registry.extensions().for_each(|extension| extension.start(&mut entities.extension_data));
        Self {
            registry,
            columns: registry.value_types().map(UntypedColumn::new).collect(),
            entities,
            outbox: Mutex::new(registry.new_outbox()),
            timers: Timers::new(registry.value_types()),
            outputs: registry.value_types().map(Outputs::new).collect(),
            chain: Chain::default(),
            scheduler: Scheduler::new(registry),
            dropped: Drops::default(),
            despawns: Despawns::default(),
            is_hooked: registry.is_hooked,
            observer: None,
        }
    }

    /// Panics unless the columns are of `types`.
    pub(super) fn expect_columns(&self, types: &[TypeId]) {
        let own = self.columns.iter().map(|column| column.ty().id());
        assert!(own.eq(types.iter().copied()), "a world's registry has other types than the world");
    }

    #[inline(always)]
    pub(crate) fn split(&mut self) -> (&mut [UntypedColumn], BesideColumns<'_>) {
        let outbox = unpoisoned(self.outbox.get_mut());
        (
            &mut self.columns,
            BesideColumns { entities: &mut self.entities, outbox, timers: &self.timers },
        )
    }

    #[inline(always)]
    pub(crate) fn env(&mut self) -> Env<'_> {
        let (columns, BesideColumns { entities, outbox, timers }) = self.split();
        Env { columns, entities, outbox, timers }
    }

    #[inline(always)]
    pub(crate) fn outbox(&mut self) -> &mut Outbox {
        unpoisoned(self.outbox.get_mut())
    }

    /// The outbox of a world that is only being read.
    pub(crate) fn lock_outbox(&self) -> MutexGuard<'_, Outbox> {
        unpoisoned(self.outbox.lock())
    }

    #[inline(always)]
    pub(crate) fn queue(&mut self) -> &mut RequestQueue {
        self.outbox().queue.get_mut()
    }

    #[inline(always)]
    pub(crate) fn allocator(&mut self) -> &mut Allocator {
        self.outbox().allocator.get_mut()
    }

    #[inline(always)]
    pub(crate) fn contains(&self, entity: Entity) -> bool {
        self.entities.slots.contains(entity)
    }

    /// Calls `hook` with each extension, if the world is hooked.
    #[inline]
    pub(crate) fn each_extension(&mut self, mut hook: impl FnMut(&dyn Extension, &mut Self)) {
        if self.is_hooked {
            self.registry.extensions().for_each(|extension| hook(extension, self));
        }
    }

    /// Ends a turn that a panic has cut short, as far as indexes are concerned.
    pub(crate) fn end_lending(&mut self) {
        self.columns.iter_mut().for_each(UntypedColumn::end_lending);
    }

    /// Which slots have the type `index`.
    #[inline]
    pub(crate) fn presence(&self, index: u32) -> &Presence {
        self.columns[index as usize].presence()
    }

    /// Whether the live `entity` has the type `index`.
    #[inline]
    pub(crate) fn has(&self, index: u32, entity: Entity) -> bool {
        self.presence(index).has(entity.slot())
    }

    /// The entities that have the type `index`, in the order of every pass.
    pub(crate) fn holders(&self, index: u32) -> Vec<Entity> {
        let presence = self.presence(index);
        let mut holders = Vec::with_capacity(presence.len());
        holders.extend(presence.slots().map(|slot| self.entities.slots.entity(slot)));
        holders
    }
}

/// A state, typed or not.
pub(crate) trait HasState {
    fn state(&mut self) -> &mut State;
}

impl HasState for State {
    #[inline(always)]
    fn state(&mut self) -> &mut State {
        self
    }
}

/// Runs `work`, which may call user code. If that panics, the waiting requests are dropped.
#[inline(always)]
pub(crate) fn clear_on_panic<S: HasState, R>(state: &mut S, work: impl FnOnce(&mut S) -> R) -> R {
    struct Unwinding<'a, S: HasState>(&'a mut S);

    impl<S: HasState> Drop for Unwinding<'_, S> {
        #[inline]
        fn drop(&mut self) {
            cascade::drop_all_requests(self.0.state());
        }
    }

    let guard = Unwinding(state);
    let result = work(guard.0);
    std::mem::forget(guard);
    result
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Entities { slots, clock, .. } = &self.entities;
        let mut world = f.debug_struct(self.registry.name);
        world.field("entities", &slots.len).field("ticks", &clock.ticks).finish_non_exhaustive()
    }
}
