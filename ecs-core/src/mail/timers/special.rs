//! Timers that repeat, and timers that stand still.

use super::roster::Roster;
use super::{Running, Timer, Timers};
use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::base::order;
use crate::mail::queue::RequestQueue;
use crate::mail::request::Header;
use crate::storage::clock::SLACK;

/// How often one timer fires in one tick at most.
const MOST_FIRINGS: u32 = 1000;

/// Past this, not every count of firings is an `f64`.
pub(crate) const EXACT: u64 = 1 << 52;

/// When a timer fires: the `n`th time at `start + n * period`.
#[derive(Clone, Copy)]
pub(crate) struct Repeat {
    pub(crate) start: f64,
    pub(crate) period: f32,
    /// How many firings are past.
    pub(crate) fired: u64,
}

impl Repeat {
    fn due(&self, n: u64) -> f64 {
        self.start + n as f64 * f64::from(self.period) * SLACK
    }

    /// Moves on to the first firing after `time`, and returns how many it has passed over.
    fn skip_to(&mut self, time: f64) -> u64 {
        let due_by_now = ((time - self.start) / (f64::from(self.period) * SLACK)) as u64;
        let skipped = due_by_now.saturating_sub(self.fired);
        self.fired = self.fired.max(due_by_now);
        if self.fired >= EXACT {
            (self.start, self.fired) = (time, 0);
        }
        skipped
    }
}

#[derive(Default)]
pub(super) struct Special {
    /// Each with the last time at which it fired, and how often it did then.
    repeats: Map<Timer, (Repeat, f64, u32)>,
    /// Each with the time since which it stands still.
    stopped: Map<Timer, f64>,
    /// The timers that are aimed at each entity: all if `knows_all`, and otherwise those that repeat.
    aimed: Map<Entity, Vec<Timer>>,
    /// The place of each in its list.
    places: Map<Timer, usize>,
    knows_all: bool,
}

impl Special {
    /// Returns whether it keeps anything about the timer.
    #[inline]
    pub(super) fn note_start(&mut self, timer: Timer, target: Option<Entity>) -> bool {
        target.filter(|_| self.knows_all).map(|target| self.aim(timer, target)).is_some()
    }

    fn aim(&mut self, timer: Timer, target: Entity) {
        self.places.entry(timer).or_insert_with(|| {
            let list = self.aimed.entry(target).or_default();
            list.push(timer);
            list.len() - 1
        });
    }

    pub(super) fn is_stopped(&self, timer: Timer) -> bool {
        self.stopped.contains_key(&timer)
    }

    pub(super) fn repeats(&self, timer: Timer) -> bool {
        self.repeats.contains_key(&timer)
    }

    pub(super) fn forget(&mut self, timer: Timer, target: Option<Entity>) {
        self.repeats.remove(&timer);
        self.stopped.remove(&timer);
        let Some((place, target)) = self.places.remove(&timer).zip(target) else { return };
        let list = self.aimed.get_mut(&target).expect("it has a place there");
        list.swap_remove(place);
        if let Some(&moved) = list.get(place) {
            self.places.insert(moved, place);
        } else if list.is_empty() {
            self.aimed.remove(&target);
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.repeats.shrink_to_fit();
        self.stopped.shrink_to_fit();
        self.aimed.shrink_to_fit();
        self.places.shrink_to_fit();
    }

    /// Becomes equal to `source`, as far as its timers are `running`.
    #[inline]
    pub(super) fn copy(&mut self, source: &Self, running: &Roster) {
        let Self { repeats, stopped, aimed, places, knows_all } = source;
        self.knows_all = *knows_all;
        if [repeats.len(), places.len(), self.repeats.len(), self.places.len()] == [0; 4] {
            return;
        }
        self.repeats.clone_from(repeats);
        self.stopped.clone_from(stopped);
        self.aimed.clone_from(aimed);
        self.places.clone_from(places);
        self.repeats.retain(|&timer, _| running.number(timer).is_some());
        for (&target, timers) in aimed {
            let gone = timers.iter().filter(|&&timer| running.number(timer).is_none());
            gone.for_each(|&timer| self.forget(timer, Some(target)));
        }
    }
}

impl Timers {
    /// Makes `timer`, if it is running, repeat. Its event can be cloned.
    pub(crate) fn repeat(&mut self, timer: Timer, repeat: Repeat) {
        let Some(running) = self.running.get_mut(timer) else { return };
        running.is_special = true;
        self.special.repeats.insert(timer, (repeat, f64::NAN, 0));
        if let Some(target) = running.header.target {
            self.special.aim(timer, target);
        }
    }

    /// Whether any timer repeats or stands still.
    pub(crate) fn any_special(&self) -> bool {
        self.special.repeats.len() + self.special.stopped.len() != 0
    }

    pub(crate) fn repeat_of(&self, timer: Timer) -> Option<Repeat> {
        self.special.repeats.get(&timer).map(|it| it.0)
    }

    /// The time since which `timer` stands still.
    pub(crate) fn stopped_since(&self, timer: Timer) -> Option<f64> {
        self.special.stopped.get(&timer).copied()
    }

    /// The header of the event of `timer`, if it is running.
    pub(crate) fn header(&self, timer: Timer) -> Option<Header> {
        self.running.get(timer).map(|running| running.header)
    }

    /// The seconds from `time` until `timer` fires, if it is running.
    pub(crate) fn remaining(&self, timer: Timer, time: f64) -> Option<f32> {
        let due = f64::from_bits(self.running.get(timer)?.due);
        Some(((due - self.stopped_since(timer).unwrap_or(time)) / SLACK).max(0.0) as f32)
    }

    fn set_due(&mut self, timer: Timer, due: f64) -> Running {
        let number = self.running.number(timer).expect("it is running");
        let running = self.running.numbered_mut(number);
        running.due = due.to_bits();
        self.by_time.push((running.due, running.order, number));
        *running
    }

    /// Fires the repeating `timer`, which is due at `time`.
    pub(super) fn fire_again(
        &mut self,
        timer: Timer,
        queue: &mut RequestQueue,
        time: f64,
    ) -> Option<(Header, u64)> {
        let (repeat, last, firings) = self.special.repeats.get_mut(&timer)?;
        (*firings, *last) = (if *last == time { *firings + 1 } else { 1 }, time);
        let (mut due, mut skipped) = (time.next_up(), 0);
        if repeat.period > 0.0 {
            repeat.fired += 1;
            if *firings == MOST_FIRINGS {
                skipped = repeat.skip_to(time);
            }
            // That of an import can have started before the world did.
            let next = repeat.due(repeat.fired + 1).max(0.0);
            due = if *firings == MOST_FIRINGS { next.max(due) } else { next };
        }
        let Running { header, place, .. } = self.set_due(timer, due);
        let index = header.op.subject();
        let event = self.parked[index as usize].events.get(place).expect("a timer has its event");
        queue.new_values(index).push_clone(event);
        queue.push_header(header);
        (skipped != 0).then_some((header, skipped))
    }

    /// The special timers that are aimed at `target`, in the order in which they would fire.
    fn aimed_at(&self, target: Entity) -> Vec<Timer> {
        let mut timers = self.special.aimed.get(&target).cloned().unwrap_or_default();
        order::sort_by_key(&mut timers, |&timer| {
            self.running.get(timer).map(|it| (it.due, it.order))
        });
        timers
    }

    /// From now on, the timers of any target can be found.
    fn know_all(&mut self) {
        if !std::mem::replace(&mut self.special.knows_all, true) {
            for (timer, running) in self.running.iter_mut() {
                running.is_special |= self.special.note_start(timer, running.header.target);
            }
        }
    }

    /// Has `timer`, if it is running and has a target, stand still from `time` on.
    pub(crate) fn stop(&mut self, timer: Timer, time: f64) {
        self.know_all();
        if self.special.places.contains_key(&timer) {
            self.special.stopped.entry(timer).or_insert(time);
        }
    }

    /// Has the timers that are aimed at `target` stand still from `time` on.
    pub(crate) fn stop_all(&mut self, target: Entity, time: f64) {
        self.know_all();
        for &timer in self.special.aimed.get(&target).into_iter().flatten() {
            self.special.stopped.entry(timer).or_insert(time);
        }
    }

    /// Lets them go on at `time`, with what remained. One that does not repeat counts as set anew.
    pub(crate) fn resume_all(&mut self, target: Entity, time: f64) {
        for timer in self.aimed_at(target) {
            let Some(since) = self.special.stopped.remove(&timer) else { continue };
            let running = self.running.get_mut(timer).expect("it is running");
            match self.special.repeats.get_mut(&timer) {
                Some((repeat, ..)) => repeat.start += time - since,
                None => (running.order, self.started) = (self.started, self.started + 1),
            }
            let due = f64::from_bits(running.due) + (time - since);
            self.set_due(timer, due.max(time.next_up()));
        }
    }

    /// Ends the repeating timers of a `target` that is being despawned at `time`. Any others run out.
    pub(crate) fn lose_target(&mut self, target: Entity, time: f64) {
        if self.special.aimed.contains_key(&target) {
            for timer in self.aimed_at(target) {
                if self.special.repeats(timer) {
                    self.cancel(timer);
                }
            }
            self.resume_all(target, time);
        }
    }

    /// Each of `timers` that was set after one that repeats, with how many such there are. With the
    /// order in which they will fire, that settles every later tie.
    pub(crate) fn ranks(&self, timers: &[(Timer, f64, Running)]) -> Vec<(Timer, u64)> {
        let repeating = timers.iter().filter(|it| it.2.is_special && self.special.repeats(it.0));
        let mut orders: Vec<_> = repeating.map(|it| it.2.order).collect();
        order::sort(&mut orders);
        let rank = |running: &Running| orders.partition_point(|&it| it < running.order) as u64;
        timers.iter().map(|it| (it.0, rank(&it.2))).filter(|it| it.1 != 0).collect()
    }

    /// Numbers the timers, which have been started in the order in which they fire, by their `ranks`.
    pub(crate) fn apply_ranks(&mut self, ranks: &Map<Timer, u64>) {
        let mut all = self.in_order();
        order::sort_by_key(&mut all, |it| (ranks.get(&it.0).copied(), self.special.repeats(it.0)));
        self.by_time.clear();
        for (order, (timer, due, _)) in (0..).zip(all) {
            self.running.get_mut(timer).expect("it is running").order = order;
            self.set_due(timer, due);
        }
    }
}
