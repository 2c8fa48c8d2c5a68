//! Hashing values of any depth without overflowing the stack.
//!
//! serde recurses as deep as a value is. The hasher gives up once it has used its share of the stack,
//! and the whole job then starts again on a thread that has more.

use std::cell::Cell;
use std::thread;

/// What a job may use of its caller's stack, in bytes.
const CALLERS_SHARE: usize = 128 << 10;
/// What it may use of the stack of each further thread.
const SHARES: [usize; 3] = [8 << 20, 128 << 20, 1 << 30];
/// What such a thread has besides.
const SPARE: usize = 2 << 20;

thread_local! {
    static SHARE: Cell<usize> = const { Cell::new(CALLERS_SHARE) };
    static RAN_OUT: Cell<bool> = const { Cell::new(false) };
}

#[inline(always)]
fn here() -> usize {
    let marker = 0_u8;
    (&raw const marker).addr()
}

/// The end of the share of the stack that one value has.
#[derive(Clone, Copy)]
pub(super) struct Floor(usize);

impl Floor {
    /// For a value that cannot be deep.
    pub(super) const NONE: Self = Self(0);

    #[inline]
    pub(super) fn below_here() -> Self {
        Self(here().saturating_sub(SHARE.get()))
    }

    #[inline(always)]
    pub(super) fn is_reached(self) -> bool {
        here() < self.0
    }
}

/// Asks [`with_enough_stack`] for more.
#[cold]
pub(super) fn note_running_out() {
    RAN_OUT.set(true);
}

/// Runs `job`, and again with more stack for as long as a value runs out of it and more can be had.
pub(crate) fn with_enough_stack<R: Send>(job: &(dyn Fn() -> R + Sync)) -> R {
    let run = || {
        let outer = RAN_OUT.replace(false);
        (job(), RAN_OUT.replace(outer))
    };
    let (mut result, mut ran_out) = run();
    for share in SHARES {
        if !ran_out {
            break;
        }
        let thread = thread::Builder::new().stack_size(share + SPARE);
        let joined = thread::scope(|scope| {
            let work = || {
                SHARE.set(share);
                run()
            };
            thread.spawn_scoped(scope, work).map(|thread| thread.join())
        });
        let Ok(joined) = joined else { break };
        (result, ran_out) = joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }
    result
}
