//! Game time.

use crate::base::hash::combine;

/// What a delay is multiplied by. Fifty steps of `0.02_f32` fall just short of 1. The slack is far
/// below any frame, and far above that rounding.
pub(crate) const SLACK: f64 = 1.0 - 1.0 / (1 << 22) as f64;

#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    pub(crate) seed: u64,
    pub(crate) ticks: u64,
    pub(crate) time: f64,
    /// Zero between ticks.
    pub(crate) dt: f32,
    /// How many passes have run.
    pub(crate) passes: u64,
}

impl Clock {
    /// When a delay of `seconds` ends.
    #[inline]
    pub(crate) fn after(&self, seconds: f32) -> f64 {
        // Never now, or a handler that sets a timer for itself would keep the tick from ending.
        (self.time + f64::from(seconds) * SLACK).max(self.time.next_up())
    }

    /// The key, in this tick, of the random streams of the type whose name has `name_key`.
    #[inline]
    pub(crate) fn stream(&self, name_key: u64) -> u64 {
        combine(combine(self.seed, self.ticks), name_key)
    }
}
