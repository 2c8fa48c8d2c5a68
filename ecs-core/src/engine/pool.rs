//! The threads that worlds work on. They are not those of rayon's global pool, which is the game's.

use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::sync::{Arc, LazyLock};
use std::thread;

/// A pool, and how many threads work in it, the caller included.
#[derive(Clone)]
pub(super) struct Pool(Arc<ThreadPool>, usize);

impl Pool {
    /// One for `count` threads, or with 0 for as many as rayon advises. It is `None` if the system
    /// refuses to start them.
    pub(super) fn start(count: usize) -> Option<Self> {
        let builder = ThreadPoolBuilder::new().thread_name(|at| format!("ecs-core {at}"));
        let pool = builder.num_threads(count.saturating_sub(1)).build().ok()?;
        let count = if count == 0 { pool.current_num_threads() } else { count };
        Some(Self(Arc::new(pool), count))
    }

    /// That of all worlds that have not been given a count. It starts when it is first needed.
    pub(super) fn shared() -> Option<Self> {
        static SHARED: LazyLock<Option<Pool>> = LazyLock::new(|| Pool::start(0));
        SHARED.clone()
    }

    pub(super) fn workers(&self) -> usize {
        self.1
    }

    /// Calls `work` once with the number of each worker, and waits for all.
    pub(super) fn run(&self, work: &(dyn Fn(usize) + Sync)) {
        let fork = || {
            self.0.in_place_scope(|scope| {
                (1..self.1).for_each(|worker| scope.spawn(move |_| work(worker)));
                work(0);
            });
        };
        if rayon_core::current_thread_index().is_none() || self.0.current_thread_index().is_some() {
            return fork();
        }
        // A thread of another pool would take on that pool's jobs while it waits for a scope.
        thread::scope(|scope| match thread::Builder::new().spawn_scoped(scope, fork) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => (0..self.1).for_each(work),
        });
    }
}
