//! Running a schedule's steps.
#![allow(unsafe_code)]

use super::access::{Access, Claims, Peeking};
use super::ports::Env;
use super::turn::{Cast, Turn};
use crate::Update;
use crate::hash::combine;
use crate::logic::cx::Pass;
use crate::storage::mask::{Mask, slot_at, split};
use crate::storage::stretch::{Stretch, cover};
use crate::world::schema::{Columns, Listed, Schema, column};
use crate::world::state::State;
use std::ops::Range;

/// Fused steps take turns on this many slots at a time, so that what one wrote is still in the
/// cache for the next.
const BLOCK: u32 = 16_384;

/// A longer run of steps is split, so that the state of a batch fits on the stack.
const MOST_FUSED: usize = 32;

/// With fewer calls than this in a batch, everything is in the cache anyway.
const FUSE_FROM: usize = 200_000;

/// Every slot.
pub(crate) const ALL: Range<u32> = 0..u32::MAX;

type Run<W> = unsafe fn(&Env<'_, W>, Pass, Option<&Stretch<'_>>);
#[cfg(feature = "scripts")]
type RunScripts<W> = fn(&mut State<W>, u64);
type Shadows<W> = fn(&mut State<W>, Option<crate::Entity>);

/// The `update` of one type. The flags are derived from the types that `run` was made with, since
/// the safety of running it on threads depends on them.
pub(crate) struct Step<W: Schema> {
    pub(crate) index: u32,
    /// Has the safety condition of `Turn::new`. Without a stretch, it visits every slot.
    run: Run<W>,
    pages: fn(&W::Fields<Columns>) -> &[u32],
    /// How to cast them, and how to lift them.
    shadows: Option<(Shadows<W>, Shadows<W>)>,
    /// A call writes only its own entity's values, so calls can run at the same time.
    splittable: bool,
    /// It also reads no other entity's values, so it can take turns with others that do not.
    local: bool,
    /// A write by it can lead to a request.
    hooked: bool,
}
crate::tuples::copy!([W: Schema] Step<W>);

impl<W: Schema> Step<W> {
    pub(crate) fn new<C: Cast<W = W, B: Update>>() -> Self {
        /// # Safety
        /// As for `Turn::new`.
        unsafe fn run<C: Cast<B: Update>>(
            env: &Env<'_, C::W>,
            pass: Pass,
            stretch: Option<&Stretch<'_>>,
        ) {
            env.scene.isa.run(
                #[inline(always)]
                move || {
                    // SAFETY: the caller's promise.
                    let turn = unsafe { Turn::<C>::new(*env, Some(pass)) };
                    turn.each(
                        stretch,
                        #[inline(always)]
                        |own, me, cx| own.update(me, cx),
                    )
                },
            )
        }

        let shadows: Option<(Shadows<W>, Shadows<W>)> = if const { Turn::<C>::SHADOWED } {
            Some((C::K::cast_shadows::<C::B, C::A>, C::K::lift_shadows::<C::A>))
        } else {
            None
        };
        let step = Self {
            index: C::B::INDEX,
            run: run::<C>,
            pages: |columns| column::<W, C::B>(columns).presence().pages(),
            shadows,
            splittable: !Turn::<C>::SINGLE,
            local: true,
            hooked: false,
        };
        step.limited_by(&C::A::CLAIMS, &C::K::CLAIMS)
    }

    /// The part of `new` that is compiled once for a world, not once for each type.
    fn limited_by(mut self, claims: &Claims, peeks: &Claims) -> Self {
        let claims = claims.list();
        self.splittable &= !claims.iter().any(|claim| claim.whole && claim.write);
        let roams =
            !peeks.list().is_empty() || claims.iter().any(|claim| claim.whole && !claim.single);
        self.local = self.splittable && !roams;
        self.hooked = claims.iter().any(|claim| claim.hooked);
        self
    }

    pub(crate) fn splittable(&self) -> bool {
        self.splittable
    }
}

/// One step, or several that can take turns block by block without any result changing.
pub(crate) struct Batch<W: Schema> {
    /// Each step, and the salt of its random streams. If there are several, all are `local`.
    steps: Vec<(Step<W>, u64)>,
    /// Whether another step may join.
    open: bool,
    /// Only if all steps are `splittable`.
    threadable: bool,
    /// Its place among the batches of all schedules.
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    pub(crate) id: usize,
    /// In place of steps: what runs the scripts, and the salt of their random streams.
    #[cfg(feature = "scripts")]
    scripts: Option<(RunScripts<W>, u64)>,
}

/// A named list of Behaviors and Systems.
pub(crate) struct Schedule<W: Schema> {
    pub(crate) name: &'static str,
    pub(crate) members: Vec<u32>,
    pub(crate) batches: Vec<Batch<W>>,
}

impl<W: Schema> Schedule<W> {
    /// Appends the place where scripts run.
    #[cfg(feature = "scripts")]
    pub(crate) fn push_scripts(&mut self, run: RunScripts<W>, salt: u64, batches: &mut usize) {
        let (steps, scripts) = (Vec::new(), Some((run, salt)));
        self.batches.push(Batch { steps, open: false, threadable: false, id: *batches, scripts });
        *batches += 1;
    }

    /// Appends a step. It is `quiet` if nothing can notice when its requests are carried out, and
    /// `spawns` if it reserves slots. `batches` counts the batches of all schedules.
    pub(crate) fn push(
        &mut self,
        step: Step<W>,
        salt: u64,
        quiet: bool,
        spawns: bool,
        batches: &mut usize,
    ) {
        let fusable = step.local && quiet && !step.hooked;
        match self.batches.last_mut() {
            Some(last) if last.open && fusable && last.steps.len() < MOST_FUSED => {
                last.steps.push((step, salt))
            }
            _ => {
                let (steps, threadable) = (vec![(step, salt)], step.splittable && !spawns);
                self.batches.push(Batch {
                    steps,
                    open: fusable,
                    threadable,
                    id: *batches,
                    #[cfg(feature = "scripts")]
                    scripts: None,
                });
                *batches += 1;
            }
        }
    }
}

/// One run of a batch.
pub(crate) struct Job<'a, W: Schema> {
    steps: &'a [(Step<W>, u64)],
    /// The serial number of the first step's pass.
    serial: u64,
    /// How often the schedule has already run in this tick.
    repeat: u64,
    blockwise: bool,
}

impl<W: Schema> Job<'_, W> {
    /// # Safety
    /// As for `run_on`.
    #[inline(always)]
    unsafe fn run_step(&self, at: usize, env: &Env<'_, W>, stretch: Option<&Stretch<'_>>) {
        let (step, salt) = &self.steps[at];
        let salt = if self.repeat == 0 { *salt } else { combine(*salt, self.repeat) };
        // SAFETY: the caller's promise. Steps that share a job, or whose job runs on several
        // threads, write only at the slots that they are given.
        unsafe { (step.run)(env, Pass { serial: self.serial + at as u64, salt }, stretch) }
    }

    /// # Safety
    /// Shadows are cast, and nothing else uses the world's columns.
    #[inline(always)]
    pub(crate) unsafe fn run(&self, env: &Env<'_, W>) {
        // SAFETY: the caller's promise.
        unsafe {
            if self.blockwise {
                return self.run_on(env, ALL);
            }
            for at in 0..self.steps.len() {
                self.run_step(at, env, None);
            }
        }
    }

    /// # Safety
    /// Shadows are cast, and nothing else uses the world's columns, except this job on other slots
    /// if its batch is `threadable`.
    pub(crate) unsafe fn run_on(&self, env: &Env<'_, W>, slots: Range<u32>) {
        // For each step, the pages that it has yet to do.
        let mut left = [&[][..]; MOST_FUSED];
        let left = &mut left[..self.steps.len()];
        for (pages, (step, _)) in left.iter_mut().zip(self.steps) {
            *pages = (step.pages)(env.columns);
        }
        let block = if self.blockwise { BLOCK } else { u32::MAX };
        let mut from = slots.start;
        while from < slots.end {
            let to = from.saturating_add(block).min(slots.end);
            let mut soonest = slots.end;
            for (at, pages) in left.iter_mut().enumerate() {
                // SAFETY: the caller's promise.
                cover(pages, from..to, |stretch| unsafe { self.run_step(at, env, Some(stretch)) });
                soonest = pages.first().map_or(soonest, |&page| soonest.min(slot_at(page, 0)));
            }
            from = soonest.max(to);
        }
    }

    /// The pages of the step that has most.
    #[cfg(feature = "parallel")]
    pub(crate) fn pages<'a>(&self, state: &'a State<W>) -> &'a [u32] {
        let pages = self.steps.iter().map(|(step, _)| state.presence(step.index).pages());
        pages.max_by_key(|pages| pages.len()).unwrap_or_default()
    }
}

impl<W: Schema> State<W> {
    /// Runs the schedule `at` from left to right, carrying out each step's requests after it.
    #[inline]
    pub(crate) fn run_schedule(&mut self, at: usize) {
        let repeat = self.repeats[at];
        self.repeats[at] += 1;
        let registry = self.registry;
        for batch in &registry.schedules[at].batches {
            #[cfg(feature = "scripts")]
            if let Some((run, salt)) = batch.scripts {
                run(self, if repeat == 0 { salt } else { combine(salt, repeat) });
                continue;
            }
            if super::trace::enabled() {
                // Each step gets a span of its own.
                for step in batch.steps.chunks(1) {
                    let _span =
                        super::trace::step(registry, step[0].0.index, self.scene.clock.ticks);
                    self.run_steps(batch, step, repeat);
                    self.drain();
                }
            } else {
                self.run_steps(batch, &batch.steps, repeat);
                self.drain();
            }
        }
    }

    /// Runs `steps`, which are some or all of `batch`'s.
    #[inline(always)]
    fn run_steps(&mut self, batch: &Batch<W>, steps: &[(Step<W>, u64)], repeat: u64) {
        let serial = self.scene.clock.passes + 1;
        self.scene.clock.passes += steps.len() as u64;
        let calls: usize = steps.iter().map(|(step, _)| self.presence(step.index).len()).sum();
        if calls == 0 {
            return;
        }
        let job = Job { steps, serial, repeat, blockwise: steps.len() > 1 && calls >= FUSE_FROM };
        // A step with shadows is not `local`, so it is alone.
        let shadows = steps[0].0.shadows;
        if let Some((cast, _)) = shadows {
            cast(self, None);
        }
        match batch.threadable {
            // SAFETY: the batch is threadable, and shadows are cast.
            #[cfg(feature = "parallel")]
            true if self.threads.may_help(batch.id, calls) => unsafe {
                self.run_paced(&job, batch.id, calls)
            },
            // SAFETY: `self` is borrowed exclusively, and shadows are cast.
            _ => unsafe { job.run(&self.env()) },
        }
        if let Some((_, lift)) = shadows {
            lift(self, None);
        }
    }

    /// Runs one step on one slot, and leaves its requests waiting.
    pub(crate) fn run_step_on(&mut self, step: &Step<W>, salt: u64, slot: u32) {
        self.scene.clock.passes += 1;
        let pass = Pass { serial: self.scene.clock.passes, salt };
        step.shadows.inspect(|(cast, _)| cast(self, None));
        let (page, place) = split(slot);
        let stretch = Stretch { pages: &[page], places: &Mask::run(place, 1) };
        // SAFETY: `self` is borrowed exclusively, and shadows are cast.
        unsafe { (step.run)(&self.env(), pass, Some(&stretch)) };
        step.shadows.inspect(|(_, lift)| lift(self, None));
    }
}
