//! What one call has been shown that a script's types cannot hold exactly.

use crate::base::hash::Map;
use std::collections::{HashSet, VecDeque};

/// A number that comes back as it went out gets its full value again, wherever the script has put it.
#[derive(Default)]
pub struct Wide {
    /// Whether anything has been shown that would not come back the same by itself.
    pub(super) is_lossy: bool,
    /// How many items and fields have been shown.
    pub(super) shown: u64,
    floats: Vec<f64>,
    /// Those that were in `floats` when one was last asked for, by the bits that a script sees.
    by_bits: Map<u32, VecDeque<f64>>,
    integers: HashSet<u64>,
    /// The bits of each 128-bit integer, by the low half that a script sees.
    longs: Map<i64, u128>,
}

impl Wide {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.shown = 0;
        if std::mem::take(&mut self.is_lossy) {
            self.floats.clear();
            self.by_bits.clear();
            self.integers.clear();
            self.longs.clear();
        }
    }

    #[inline]
    pub(super) fn note_float(&mut self, number: f64) {
        self.is_lossy = true;
        self.floats.push(number);
    }

    /// `number` is past `i64::MAX`.
    pub(super) fn note_integer(&mut self, number: u64) {
        self.is_lossy = true;
        self.integers.insert(number);
    }

    pub(super) fn note_long(&mut self, bits: u128) {
        self.is_lossy = true;
        self.longs.insert(bits as i64, bits);
    }

    pub(super) fn long(&self, shown: i64) -> Option<u128> {
        self.longs.get(&shown).copied()
    }

    pub(super) fn has_integer(&self, number: u64) -> bool {
        self.is_lossy && self.integers.contains(&number)
    }

    /// The first float that was shown as `number`. Each is handed back once, so that two which look
    /// alike to a script keep their order.
    pub(super) fn take_float(&mut self, number: f32) -> Option<f64> {
        for full in self.floats.drain(..).filter(|full| !full.is_nan()) {
            self.by_bits.entry((full as f32).to_bits()).or_default().push_back(full);
        }
        self.by_bits.get_mut(&number.to_bits())?.pop_front()
    }
}
