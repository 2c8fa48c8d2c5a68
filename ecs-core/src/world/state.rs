//! Everything that a world holds.

use super::registry::Registry;
use super::schema::{Columns, Schema};
use crate::hash::combine;
use crate::run::cascade::Frame;
use crate::run::dropped::Refusal;
use crate::run::limits::Budget;
use crate::run::mail::{Desk, Mail};
use crate::run::ports::Env;
use crate::run::request::Op;
use crate::run::timers::{Clock, Timers};
use crate::storage::hierarchy::Hierarchy;
use crate::storage::slots::Slots;
use crate::storage::sweep::Isa;
use crate::{Children, Entity, Error, Limits, Result, Runaway};
use std::collections::BTreeMap;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LockResult, Mutex, PoisonError};

/// What all logic can read, whatever the world's types. It does not change while logic runs.
pub struct Scene {
    pub(crate) slots: Slots,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) clock: Clock,
    pub(crate) isa: Isa,
    /// The hash of each type's name.
    pub(crate) name_keys: &'static [u64],
}

impl Scene {
    #[inline]
    pub(crate) fn live_slot(&self, entity: Entity) -> Option<u32> {
        if self.slots.contains(entity) { Some(entity.slot()) } else { None }
    }

    #[inline]
    pub(crate) fn parent(&self, child: Entity) -> Option<Entity> {
        self.live_slot(child).and_then(|_| self.hierarchy.parent(child))
    }

    #[inline]
    pub(crate) fn children(&self, parent: Entity) -> Children<'_> {
        self.hierarchy.children(self.live_slot(parent).map(|_| parent))
    }

    /// The key of the random streams of the type `index` in this tick.
    #[inline]
    pub(crate) fn stream(&self, index: u32) -> u64 {
        combine(combine(self.clock.seed, self.clock.ticks), self.name_keys[index as usize])
    }
}

/// The one field of a world.
pub struct State<W: Schema> {
    pub(crate) registry: &'static Registry<W>,
    pub(crate) columns: Box<W::Fields<Columns>>,
    pub(crate) scene: Scene,
    /// The mutex only makes the world `Sync`. Running never locks it.
    pub(crate) mail: Mutex<Box<Mail<W>>>,
    pub(crate) timers: Timers,
    /// How often each schedule has run since the tick began.
    pub(crate) repeats: Vec<u64>,
    pub(crate) limits: Limits,
    /// Counts by sender, request and reason.
    pub(crate) dropped: BTreeMap<(u32, Op, Refusal), u64>,
    #[cfg(feature = "scripts")]
    pub(crate) scripts: crate::scripts::Runtime,
    // The rest means nothing between calls, or affects only speed.
    pub(crate) frames: Vec<Frame>,
    pub(crate) budget: Budget,
    pub(crate) family: Vec<Entity>,
    pub(crate) runaway: Option<Box<Runaway>>,
    #[cfg(feature = "parallel")]
    pub(crate) threads: crate::run::threads::Threads<W>,
}

/// A panic never leaves mail in a state that is unsafe to use.
#[inline]
pub(crate) fn unpoisoned<T>(result: LockResult<T>) -> T {
    result.unwrap_or_else(PoisonError::into_inner)
}

impl<W: Schema> State<W> {
    /// A world without even its resources and Systems.
    pub(crate) fn empty() -> Self {
        let registry = W::__registry();
        let columns = Box::new(W::fields());
        registry.entries.iter().for_each(|entry| (entry.check_offset)(&columns));
        Self {
            registry,
            columns,
            scene: Scene {
                slots: Slots::default(),
                hierarchy: Hierarchy::default(),
                clock: Clock::default(),
                isa: Isa::detect(),
                name_keys: &registry.name_keys,
            },
            mail: Mutex::new(Mail::new()),
            timers: Timers::default(),
            repeats: vec![0; registry.schedules.len()],
            limits: Limits::default(),
            dropped: BTreeMap::new(),
            #[cfg(feature = "scripts")]
            scripts: Default::default(),
            frames: Vec::new(),
            budget: Budget::default(),
            family: Vec::new(),
            runaway: None,
            #[cfg(feature = "parallel")]
            threads: crate::run::threads::Threads::new(),
        }
    }

    #[inline]
    pub(crate) fn mail(&mut self) -> &mut Mail<W> {
        unpoisoned::<&mut Box<_>>(self.mail.get_mut())
    }

    #[inline]
    pub(crate) fn desk(&mut self) -> &mut Desk {
        &mut self.mail().desk
    }

    #[inline]
    pub(crate) fn env(&mut self) -> Env<'_, W> {
        Env {
            columns: &self.columns,
            scene: &self.scene,
            mail: unpoisoned::<&mut Box<_>>(self.mail.get_mut()),
        }
    }

    /// Runs `work`, which may call user code. If that panics, the waiting requests are dropped.
    #[inline(always)]
    pub(crate) fn shielded<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        struct Unwinding<'a, W: Schema>(&'a mut State<W>);

        impl<W: Schema> Drop for Unwinding<'_, W> {
            #[cold]
            fn drop(&mut self) {
                // A request's destructor may panic too. Each try drops at least that one.
                while catch_unwind(AssertUnwindSafe(|| self.0.clear_mail())).is_err() {}
            }
        }

        let guard = Unwinding(self);
        let result = work(guard.0);
        std::mem::forget(guard);
        result
    }

    /// Runs `work` with `dt` as the time step, and reports any chain that was cut.
    #[inline]
    pub(crate) fn advance(&mut self, dt: f32, work: impl FnOnce(&mut Self)) -> Result {
        if !(dt >= 0.0 && dt.is_finite()) {
            return Err(Error::InvalidDt { dt });
        }
        self.scene.clock.dt = dt;
        self.shielded(work);
        self.scene.clock.dt = 0.0;
        self.runaway.take().map_or(Ok(()), |runaway| Err(Error::Runaway(runaway)))
    }

    pub(crate) fn tick(&mut self, dt: f32) -> Result {
        self.advance(dt, |state| {
            state.scene.clock.ticks += 1;
            state.scene.clock.time += f64::from(dt);
            state.desk().rolls.get_mut().clear();
            state.repeats.iter_mut().for_each(|repeats| *repeats = 0);
            state.drain();
            state.fire_timers();
            state.run_schedule(0);
        })
    }
}

impl<W: Schema> fmt::Debug for State<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut world = f.debug_struct(self.registry.name);
        world.field("entities", &self.scene.slots.len).field("ticks", &self.scene.clock.ticks);
        world.finish_non_exhaustive()
    }
}
