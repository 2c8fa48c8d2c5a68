//! Running a tick, and the steps of a schedule.
#![allow(unsafe_code)]

use super::access::Env;
use super::cascade::{drain, fire_timers};
use super::hooks::StepHook;
use super::observer::{self, Activity};
use super::participant::Step;
use super::registry::Registry;
use super::state::{State, clear_on_panic};
use super::trace;
use crate::base::error::{Error, Result};
use crate::base::hash::{combine, name_key};
use crate::logic::cx::Pass;
use crate::storage::mask::{Mask, slot_at, split};
use crate::storage::presence::FEW_BLOCKS;
use crate::storage::stretch::{Stretch, cover};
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

/// How one world runs its schedules.
pub(crate) struct Scheduler {
    /// How often each schedule has run since the tick began.
    pub(crate) repeats: Vec<u64>,
    next_to_tidy: usize,
    #[cfg(feature = "parallel")]
    pub(super) threads: super::threads::Threads,
}

#[cfg_attr(not(feature = "parallel"), allow(unused_variables))]
impl Scheduler {
    pub(super) fn new(registry: &Registry) -> Self {
        Self {
            repeats: vec![0; registry.schedules.len()],
            next_to_tidy: 0,
            #[cfg(feature = "parallel")]
            threads: super::threads::Threads::new(),
        }
    }

    pub(crate) fn set_threads(&mut self, count: usize) {
        #[cfg(feature = "parallel")]
        self.threads.set_count(count);
    }

    /// Uses threads however small the work, or no longer.
    pub(crate) fn force_threads(&mut self, forced: bool) {
        #[cfg(feature = "parallel")]
        self.threads.force(forced);
    }

    /// Uses the threads that `other` does.
    pub(crate) fn share_threads(&mut self, other: &Self) {
        #[cfg(feature = "parallel")]
        self.threads.share_with(&other.threads);
    }

    /// Drops the threads' outboxes, with what they have requested in a step that panicked.
    pub(super) fn drop_requests(&mut self) {
        #[cfg(feature = "parallel")]
        self.threads.drop_requests();
    }
}

/// One step, or several that can take turns block by block without any result changing.
struct Batch {
    /// Each step, and the salt of its random streams. If there are several, all are fusable.
    steps: Vec<(Step, u64)>,
    /// Whether another step may join.
    open: bool,
    /// Only if all steps are splittable.
    threadable: bool,
    /// Whether any step has.
    has_chores: bool,
    /// Its place among the stages of all schedules.
    #[cfg_attr(not(feature = "parallel"), allow(dead_code))]
    id: usize,
}

enum Stage {
    Batch(Batch),
    /// With the index of its type, and the salt of its random streams.
    Hook(StepHook, u32, u64),
}

/// A named list of Behaviors and Systems.
pub(crate) struct Schedule {
    pub(crate) name: &'static str,
    pub(crate) members: &'static [u32],
    stages: Vec<Stage>,
}

impl Schedule {
    /// The next schedule of `registry`.
    pub(super) fn new(registry: &Registry, name: &'static str, members: &'static [u32]) -> Self {
        let first_id: usize = registry.schedules.iter().map(|it| it.stages.len()).sum();
        let mut stages = Vec::new();
        for (at, &index) in members.iter().enumerate() {
            let entry = registry.entry(index);
            let salt = salt(name, members[..at].iter().filter(|&&other| other == index).count());
            stages.extend(entry.hooks.step.map(|hook| Stage::Hook(hook, index, salt)));
            let Some(step) = entry.step.clone() else { continue };
            // Only `remaining` can notice when the requests of such a step are carried out.
            let quiet = !entry.uses.makes_requests() && entry.detached.is_none();
            let open = step.is_fusable() && quiet;
            match stages.last_mut() {
                Some(Stage::Batch(last)) if last.open && open && last.steps.len() < MOST_FUSED => {
                    last.has_chores |= step.has_chores();
                    last.steps.push((step, salt));
                }
                _ => {
                    // A step that spawns reserves slots.
                    let threadable = step.is_splittable() && entry.uses.spawns.is_empty();
                    let has_chores = step.has_chores();
                    let (steps, id) = (vec![(step, salt)], first_id + stages.len());
                    stages.push(Stage::Batch(Batch { steps, open, threadable, has_chores, id }));
                }
            }
        }
        Self { name, members, stages }
    }
}

/// The salt of the random streams of a step that has `earlier` places in the schedule `name`.
fn salt(name: &str, earlier: usize) -> u64 {
    combine(name_key(name), earlier as u64)
}

/// `salt`, for a schedule that has already run `repeat` times in this tick.
#[inline]
fn repeated(salt: u64, repeat: u64) -> u64 {
    if repeat == 0 { salt } else { combine(salt, repeat) }
}

/// One run of a batch.
pub(super) struct Job<'a> {
    steps: &'a [(Step, u64)],
    /// The serial number of the first step's pass.
    serial: u64,
    /// How often the schedule has already run in this tick.
    repeat: u64,
    blockwise: bool,
}

impl Job<'_> {
    /// # Safety
    /// As for `run_on`.
    #[inline(always)]
    unsafe fn run_step(&self, at: usize, env: &Env<'_>, stretch: Option<&Stretch<'_>>) {
        let (step, salt) = &self.steps[at];
        let salt = repeated(*salt, self.repeat);
        // SAFETY: the caller's promise. Steps that share a job, or whose job runs on several
        // threads, write only at the slots that they are given.
        unsafe { step.run(env, Pass { serial: self.serial + at as u64, salt }, stretch) }
    }

    /// # Safety
    /// `env` is of its world, its steps are prepared, and nothing else uses the columns.
    #[inline(always)]
    pub(super) unsafe fn run(&self, env: &Env<'_>) {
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
    /// `env` is of its world, its steps are prepared, and nothing else uses the columns,
    /// except this job on other slots if its batch is `threadable`.
    pub(super) unsafe fn run_on(&self, env: &Env<'_>, slots: Range<u32>) {
        // For each step, the pages that it has yet to do.
        let mut left = [&[][..]; MOST_FUSED];
        let left = &mut left[..self.steps.len()];
        for (pages, (step, _)) in left.iter_mut().zip(self.steps) {
            *pages = env.columns[step.index() as usize].presence().pages();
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
    pub(super) fn pages<'a>(&self, state: &'a State) -> &'a [u32] {
        let pages = self.steps.iter().map(|(step, _)| state.presence(step.index()).pages());
        pages.max_by_key(|pages| pages.len()).unwrap_or_default()
    }
}

/// Runs `work` with `dt` as the time step, and reports any chain that was cut.
#[inline]
fn advance(state: &mut State, dt: f32, work: impl FnOnce(&mut State)) -> Result {
    if !(0.0..=f32::MAX).contains(&dt) {
        return Err(Error::InvalidDt { dt });
    }
    state.entities.clock.dt = dt;
    state.chain.begin();
    observer::enter(state, Activity::Call);
    clear_on_panic(state, work);
    observer::leave(state, 0);
    state.entities.clock.dt = 0.0;
    match state.chain.finish() {
        Some(runaway) => Err(Error::Runaway(runaway)),
        None => Ok(()),
    }
}

pub(crate) fn flush(state: &mut State) -> Result {
    advance(state, 0.0, drain)
}

pub(crate) fn tick(state: &mut State, dt: f32) -> Result {
    advance(state, dt, |state| {
        state.chain.waited_since = Some(state.entities.clock.time);
        state.entities.clock.ticks += 1;
        state.entities.clock.time += f64::from(dt);
        state.outbox().rolls.get_mut().clear();
        match &mut *state.scheduler.repeats {
            // `fill` calls `memset`, which is a tenth of an empty tick.
            [main] => *main = 0,
            all => all.fill(0),
        }
        tidy_next_column(state);
        drain(state);
        state.chain.waited_since = None;
        fire_timers(state);
        run_schedule(state, 0);
    })
}

/// A step tidies its own column. The others, which joins and queries walk, take turns.
#[inline(always)]
fn tidy_next_column(state: &mut State) {
    // No column of a world with so few pages is littered.
    if state.entities.slots.generations.len() <= FEW_BLOCKS {
        return;
    }
    let next = &mut state.scheduler.next_to_tidy;
    *next = match state.columns.get_mut(*next) {
        Some(column) => {
            column.tidy();
            *next + 1
        }
        None => 0,
    };
}

/// Flushes, then runs the schedule `at`.
pub(crate) fn run(state: &mut State, at: usize, dt: f32) -> Result {
    advance(state, dt, |state| {
        drain(state);
        run_schedule(state, at);
    })
}

/// Runs the schedule `at` from left to right, carrying out each step's requests after it.
#[inline]
fn run_schedule(state: &mut State, at: usize) {
    let (registry, repeat) = (state.registry, state.scheduler.repeats[at]);
    state.scheduler.repeats[at] += 1;
    state.chain.is_in_step = true;
    let is_watched = trace::enabled() || state.observer.is_some();
    for stage in &registry.schedules[at].stages {
        match stage {
            &Stage::Hook(hook, index, salt) => {
                observer::enter(state, Activity::Update(index));
                hook(state, repeated(salt, repeat));
                observer::leave(state, 0);
            }
            Stage::Batch(batch) if is_watched => run_one_by_one(state, batch, repeat),
            Stage::Batch(batch) => {
                run_steps(state, batch, &batch.steps, repeat);
                drain(state);
            }
        }
    }
}

/// Runs `batch` so that a trace or an observer can tell its steps apart.
#[inline(never)]
fn run_one_by_one(state: &mut State, batch: &Batch, repeat: u64) {
    for (left, step) in (0..batch.steps.len()).rev().zip(batch.steps.chunks(1)) {
        let index = step[0].0.index();
        let _span = trace::step(state.registry, index, state.entities.clock.ticks);
        observer::enter(state, Activity::Update(index));
        run_steps(state, batch, step, repeat);
        observer::leave(state, state.presence(index).len() as u64);
        if left == 0 {
            drain(state);
        }
    }
}

/// Runs `steps`, which are some or all of `batch`'s, which is of this world.
#[inline(always)]
fn run_steps(state: &mut State, batch: &Batch, steps: &[(Step, u64)], repeat: u64) {
    let serial = state.entities.clock.passes + 1;
    state.entities.clock.passes += steps.len() as u64;
    let calls: usize = steps.iter().map(|(step, _)| state.presence(step.index()).len()).sum();
    if calls == 0 {
        return;
    }
    steps.iter().for_each(|(step, _)| state.columns[step.index() as usize].tidy());
    let job = Job { steps, serial, repeat, blockwise: steps.len() > 1 && calls >= FUSE_FROM };
    if batch.has_chores {
        steps.iter().for_each(|(step, _)| step.prepare(&mut state.columns));
    }
    match batch.threadable {
        // SAFETY: the batch is threadable, and its steps are prepared.
        #[cfg(feature = "parallel")]
        true if state.scheduler.threads.may_help(batch.id, calls) => unsafe {
            super::threads::run_paced(state, &job, batch.id, calls)
        },
        // SAFETY: `state` is borrowed exclusively, and the steps are prepared.
        _ => unsafe { job.run(&state.env()) },
    }
    if batch.has_chores {
        steps.iter().for_each(|(step, _)| step.tidy(&mut state.columns));
    }
}

/// Runs the step of the type `index` on one slot, as the main schedule would, and leaves its requests
/// waiting.
pub(crate) fn run_step_on(state: &mut State, index: u32, slot: u32) {
    let registry = state.registry;
    let step = registry.entry(index).step.as_ref().expect("`Update` gives a step");
    state.entities.clock.passes += 1;
    let (serial, (page, place)) = (state.entities.clock.passes, split(slot));
    let pass = Pass { serial, salt: salt(registry.schedules[0].name, 0) };
    let stretch = Stretch { pages: &[page], places: &Mask::run(place, 1) };
    step.prepare(&mut state.columns);
    // SAFETY: the step is of this world, `state` is borrowed exclusively, and it is prepared.
    unsafe { step.run(&state.env(), pass, Some(&stretch)) };
    step.tidy(&mut state.columns);
}
