//! Spreading a batch of steps over threads, when that is measured to be faster.
//!
//! The slots are cut into chunks, each with a queue of its own, and the queues are merged in slot order.
//! So the clock can decide how a batch runs, but never what it does.
#![allow(unsafe_code)]

use super::access::Env;
use super::pool::Pool;
use super::schedule::{ALL, Job};
use super::state::{State, unpoisoned};
use crate::logic::outbox::Outbox;
use crate::storage::mask::PAGE;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

/// More chunks than threads even out the load.
const CHUNKS_PER_THREAD: usize = 8;
/// `set_threads` starts no more than this.
const MOST_THREADS: usize = 256;
/// Waking threads costs tens of microseconds, so shorter batches are never tried on them.
const SHORTEST_NANOS: f32 = 100_000.0;
/// A batch that is too short for threads runs untimed for up to this many runs, since reading the
/// clock is not free either. The shorter it is, the longer it rests.
const LONGEST_REST: f32 = 256.0;
const SHORTEST_REST: f32 = 64.0;
/// The slower way is given another try once in this many runs.
const RETRY_EVERY: u32 = 256;

/// What is known of how fast one batch runs, in nanoseconds per call.
#[derive(Clone, Copy, Default)]
struct Pace {
    alone: Option<f32>,
    shared: Option<f32>,
    /// The number of calls when the measurements began.
    calls: usize,
    /// How many more runs go untimed, as long as they have fewer than `too_few` calls.
    rest: u32,
    too_few: usize,
    /// The runs that were long enough for threads.
    long_runs: u32,
}

impl Pace {
    /// Whether to run alone and untimed this time.
    #[inline(always)]
    fn rests(&mut self, calls: usize) -> bool {
        let rests = self.rest != 0 && calls < self.too_few;
        if rests {
            self.rest -= 1;
        }
        rests
    }

    /// Whether to use threads this time.
    fn choose(&mut self, calls: usize) -> bool {
        let Some(alone) = self.alone else { return false };
        let nanos = alone * calls as f32;
        if nanos < SHORTEST_NANOS {
            self.rest = (SHORTEST_NANOS / nanos).clamp(SHORTEST_REST, LONGEST_REST) as u32;
            self.too_few = (SHORTEST_NANOS / alone) as usize;
            return false;
        }
        if calls > 2 * self.calls || 2 * calls < self.calls {
            (self.calls, self.long_runs, self.shared) = (calls, 0, None);
        }
        self.long_runs = self.long_runs.wrapping_add(1);
        match self.long_runs {
            1 => false,
            // The first of these may find the threads asleep.
            2..=4 => true,
            runs => {
                let faster = self.shared.is_some_and(|shared| shared < alone * 0.9);
                faster != runs.is_multiple_of(RETRY_EVERY)
            }
        }
    }

    /// A fast run is believed at once. A slow one may be noise, and moves the estimate a little.
    fn record(&mut self, shared: bool, calls: usize, total: f32) {
        if total >= SHORTEST_NANOS {
            self.rest = 0;
        }
        let nanos = total / calls as f32;
        let estimate = if shared { &mut self.shared } else { &mut self.alone };
        *estimate = Some(estimate.map_or(nanos, |old| nanos.min(old + (nanos - old) / 4.0)));
    }
}

pub(super) struct Threads {
    /// How many threads may work, the caller included, or 0 to use the shared pool.
    count: usize,
    pool: Option<Pool>,
    /// Use threads whatever the clock says.
    forced: bool,
    paces: Vec<Pace>,
    /// One for each chunk.
    outboxes: Vec<Mutex<Outbox>>,
}

impl Threads {
    pub(crate) fn new() -> Self {
        // WebAssembly has no clock to read, and usually no threads.
        let count = usize::from(cfg!(target_family = "wasm"));
        Self { count, pool: None, forced: false, paces: Vec::new(), outboxes: Vec::new() }
    }

    pub(crate) fn set_count(&mut self, count: usize) {
        if cfg!(target_family = "wasm") {
            return;
        }
        let count = count.min(MOST_THREADS);
        self.pool = if count > 1 { Pool::start(count) } else { None };
        // If the system refuses to start threads, the world still runs.
        self.count = if count > 1 && self.pool.is_none() { 1 } else { count };
        self.paces.clear();
    }

    pub(crate) fn force(&mut self, forced: bool) {
        self.forced = forced;
        self.paces.clear();
    }

    /// Uses the threads that `other` does.
    pub(crate) fn share_with(&mut self, other: &Self) {
        (self.count, self.pool, self.forced) = (other.count, other.pool.clone(), other.forced);
    }

    /// Its pool, unless the shared one is due and cannot start. From then on it works alone.
    fn pool(&mut self) -> Option<Pool> {
        if self.pool.is_none() {
            self.pool = Pool::shared();
            self.count = usize::from(self.pool.is_none());
        }
        self.pool.clone()
    }

    /// Whether this run of `batch` has to go through [`run_paced`].
    #[inline(always)]
    pub(crate) fn may_help(&mut self, batch: usize, calls: usize) -> bool {
        self.count != 1 && !self.paces.get_mut(batch).is_some_and(|pace| pace.rests(calls))
    }

    /// Drops what the chunks have requested. If a destructor panics, a further call drops the rest.
    pub(crate) fn drop_requests(&mut self) {
        self.outboxes.iter_mut().for_each(|it| unpoisoned(it.get_mut()).queue.get_mut().clear());
        self.outboxes.clear();
    }
}

/// Runs `job`, on threads if that has been faster.
///
/// # Safety
/// The job is of this world, its batch is threadable, and its steps are prepared.
#[inline(never)]
pub(super) unsafe fn run_paced(state: &mut State, job: &Job<'_>, batch: usize, calls: usize) {
    let threads = &mut state.scheduler.threads;
    if threads.paces.len() <= batch {
        threads.paces.resize(batch + 1, Pace::default());
    }
    let shared = threads.forced || threads.paces[batch].choose(calls);
    let (pool, start) = (shared.then(|| threads.pool()).flatten(), Instant::now());
    // SAFETY: the caller's promise, and `state` is borrowed exclusively.
    unsafe {
        match pool {
            Some(pool) => run_shared(state, job, &pool),
            None => job.run(&state.env()),
        }
    }
    let nanos = start.elapsed().as_secs_f32() * 1e9;
    state.scheduler.threads.paces[batch].record(shared, calls, nanos);
}

/// # Safety
/// As for `run_paced`.
unsafe fn run_shared(state: &mut State, job: &Job<'_>, pool: &Pool) {
    let (threads, workers) = (&mut state.scheduler.threads, pool.workers());
    let chunks = workers * CHUNKS_PER_THREAD;
    threads.outboxes.resize_with(chunks, || Mutex::new(state.registry.new_outbox()));

    // Chunks divide the pages in use evenly, and together cover every slot.
    let (columns, entities, threads) = (&*state.columns, &state.entities, &state.scheduler.threads);
    let timers = &state.timers;
    let pages = job.pages(state);
    let start_of = |chunk: usize| {
        let at = (chunk as u64 * (pages.len() * PAGE) as u64 / chunks as u64) as usize;
        match pages.get(at / PAGE) {
            _ if chunk == 0 => ALL.start,
            Some(page) => page * PAGE as u32 + (at % PAGE) as u32,
            None => ALL.end,
        }
    };
    // Each worker starts on a stretch of its own, which it then has in its cache every tick.
    let cursors: smallvec::SmallVec<[_; 16]> = (0..workers).map(|_| AtomicUsize::new(0)).collect();
    let outboxes = &threads.outboxes;
    let work = |worker: usize| {
        for stretch in (worker..workers).chain(0..worker) {
            while let taken @ ..CHUNKS_PER_THREAD = cursors[stretch].fetch_add(1, Ordering::Relaxed)
            {
                let chunk = stretch * CHUNKS_PER_THREAD + taken;
                let outbox = unpoisoned(outboxes[chunk].lock());
                let env = Env { columns, entities, outbox: &outbox, timers };
                // SAFETY: the caller's promise, and each chunk is taken once.
                unsafe { job.run_on(&env, start_of(chunk)..start_of(chunk + 1)) };
            }
        }
    };
    pool.run(&work);

    let into = unpoisoned(state.outbox.get_mut()).queue.get_mut();
    for from in &mut state.scheduler.threads.outboxes {
        into.append(unpoisoned(from.get_mut()).queue.get_mut());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// How many of 1,000 runs use threads, given the cost of a call each way.
    fn runs_on_threads(pace: &mut Pace, calls: usize, alone: f32, shared: f32) -> usize {
        let run = |_: &usize| {
            !pace.rests(calls) && {
                let on = pace.choose(calls);
                pace.record(on, calls, calls as f32 * if on { shared } else { alone });
                on
            }
        };
        (0..1000).filter(run).count()
    }

    #[test]
    fn threads_are_used_only_where_they_gain() {
        assert_eq!(runs_on_threads(&mut Pace::default(), 100, 10.0, 1.0), 0);
        assert!(runs_on_threads(&mut Pace::default(), 1_000_000, 10.0, 5.0) > 990);
        assert!(runs_on_threads(&mut Pace::default(), 1_000_000, 1.0, 1.2) < 10);
    }

    #[test]
    fn a_short_batch_that_grows_or_slows_gets_threads() {
        for (calls, alone, soonest) in [(1_000_000, 1.0, 990), (100, 2_000.0, 730)] {
            let mut pace = Pace::default();
            assert_eq!(runs_on_threads(&mut pace, 100, 1.0, 1.0), 0);
            assert!(runs_on_threads(&mut pace, calls, alone, alone / 2.0) > soonest);
        }
    }
}
