//! Game time, and events that wait for it.

use super::request::Request;
use crate::Entity;
use crate::hash::Map;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A handle to an event that is sent after a delay, with which to cancel it.
///
/// The event is carried out at the start of the first later tick whose
/// [`time`](crate::Cx::time) has reached the delay's end. Timers that end in one tick fire in the
/// order of their ends, and equal ones in the order set. A delay that is zero, negative or NaN
/// ends as soon as time next moves. A waiting timer costs nothing per tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timer(pub(crate) [u64; 2]);

impl Timer {
    /// The next timer that one call in a pass sets. No counter is shared between entities, so the
    /// handle is the same on any number of threads.
    pub(crate) fn in_pass(serial: u64, entity: Option<Entity>, count: &mut u32) -> Self {
        *count += 1;
        Self([serial, u64::from(entity.map_or(0, Entity::slot)) << 32 | u64::from(*count)])
    }

    /// Passes are numbered from 1, so these differ from all of theirs.
    pub(crate) fn outside_pass(count: u64) -> Self {
        Self([0, count])
    }
}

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
    pub(crate) fn after(&self, seconds: f32) -> f64 {
        // Fifty steps of `0.02_f32` fall just short of 1. The slack is far below any frame, and far
        // above that rounding.
        const SLACK: f64 = 1.0 - 1.0 / (1 << 22) as f64;
        // Never now, or a handler that sets a timer for itself would keep the tick from ending.
        (self.time + f64::from(seconds) * SLACK).max(self.time.next_up())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Running {
    /// The bits of the end time. Times are not negative, so bits sort as the times do.
    pub(crate) due: u64,
    /// How many timers were started before this one.
    pub(crate) order: u64,
    pub(crate) request: Request,
    /// Where the event is parked in its lane.
    pub(crate) place: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Timers {
    pub(crate) running: Map<Timer, Running>,
    /// May still hold cancelled timers.
    queue: BinaryHeap<Reverse<(u64, u64, Timer)>>,
    pub(crate) started: u64,
    /// Timers that were cancelled while not running. A handler's requests go ahead of those that
    /// wait, so a start may still be to come. Empty whenever no request waits.
    pub(crate) forestalled: Map<Timer, ()>,
}

impl Timers {
    pub(crate) fn start(&mut self, timer: Timer, due: u64, request: Request, place: usize) {
        let order = self.started;
        self.started += 1;
        self.resume(timer, Running { due, order, request, place });
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self) {
        let Self { running, queue, started, forestalled: _ } = source;
        self.running.clone_from(running);
        self.queue.clone_from(queue);
        self.started = *started;
    }

    pub(crate) fn resume(&mut self, timer: Timer, running: Running) {
        self.queue.push(Reverse((running.due, running.order, timer)));
        self.running.insert(timer, running);
    }

    pub(crate) fn cancel(&mut self, timer: Timer) -> Option<Running> {
        let cancelled = self.running.remove(&timer);
        if self.queue.len() > 2 * self.running.len() + 16 {
            self.queue.retain(|Reverse((.., timer))| self.running.contains_key(timer));
        }
        cancelled
    }

    /// Takes the next timer that has ended by `time`.
    #[inline]
    pub(crate) fn pop_due(&mut self, time: f64) -> Option<Running> {
        while let Some(&Reverse((due, _, timer))) = self.queue.peek()
            && due <= time.to_bits()
        {
            self.queue.pop();
            if let Some(running) = self.running.remove(&timer) {
                return Some(running);
            }
        }
        None
    }
}
