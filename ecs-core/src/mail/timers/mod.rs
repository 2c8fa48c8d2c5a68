//! Events that wait for a time.

mod agenda;
mod roster;
mod special;

use super::queue::RequestQueue;
use super::request::Header;
use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::storage::column::UntypedColumn;
use crate::storage::value::{ValueRef, ValueType};
use crate::storage::values::Values;
use agenda::{Agenda, End};
use roster::Roster;
#[cfg(feature = "serde")]
pub(crate) use special::EXACT;
pub(crate) use special::Repeat;
use special::Special;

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

    /// One that never runs.
    pub(crate) const DEAD: Self = Self([0, 0]);

    /// Passes are numbered from 1, so these differ from all of theirs.
    pub(crate) fn outside_pass(count: u64) -> Self {
        Self([0, count])
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Running {
    /// The bits of the end time. Times are not negative, so bits sort as the times do.
    due: u64,
    /// How many timers were started before this one.
    pub(crate) order: u64,
    /// That of the event.
    pub(crate) header: Header,
    /// Where the event is among those of its type.
    place: u32,
    /// Whether [`Special`] has anything about it.
    is_special: bool,
}

/// The events of one type that are on timers.
struct Parked {
    /// By place.
    events: UntypedColumn,
    /// The empty places below the last that was used.
    vacant: Vec<u32>,
}

pub(crate) struct Timers {
    running: Roster,
    /// May still hold timers that have been cancelled or stopped.
    by_time: Agenda,
    started: u64,
    /// Timers that were cancelled while not running. A handler's requests go ahead of those that
    /// wait, so a start may still be to come. Empty whenever no request waits.
    cancelled_early: Map<Timer, ()>,
    /// By index.
    parked: Box<[Parked]>,
    special: Special,
}

impl Timers {
    pub(crate) fn new(types: impl Iterator<Item = &'static ValueType>) -> Self {
        let parked = |ty| Parked { events: UntypedColumn::new(ty), vacant: Vec::new() };
        Self {
            running: Roster::default(),
            by_time: Agenda::new(),
            started: 0,
            cancelled_early: Map::default(),
            parked: types.map(parked).collect(),
            special: Special::default(),
        }
    }

    /// Starts `timer` with the last of `events`, or drops that if the timer has been cancelled.
    #[inline]
    pub(crate) fn start(&mut self, timer: Timer, due: f64, header: Header, events: &mut Values) {
        if self.cancelled_early.contains_key(&timer) {
            return events.drop_last();
        }
        let parked = &mut self.parked[header.op.subject() as usize];
        let place = parked.vacant.pop().unwrap_or(parked.events.presence().len() as u32);
        parked.events.insert_last(place, events, || ());
        let (due, order) = (due.to_bits(), self.started);
        self.started += 1;
        let is_special = self.special.note_start(timer, header.target);
        let number = self.running.insert(timer, Running { due, order, header, place, is_special });
        self.by_time.push((due, order, number));
    }

    /// Stops `timer`, or keeps it from starting before [`forget_cancelled`](Self::forget_cancelled).
    pub(crate) fn cancel(&mut self, timer: Timer) {
        let Some(number) = self.running.number(timer) else {
            self.cancelled_early.insert(timer, ());
            return;
        };
        let Running { header, place, is_special, .. } = self.running.remove(number);
        if is_special {
            self.special.forget(timer, header.target);
        }
        if self.by_time.len() > 2 * self.running.len() + 16 {
            self.by_time.retain(|&end| self.running.at(end).is_some());
        }
        let parked = &mut self.parked[header.op.subject() as usize];
        parked.vacant.push(place);
        parked.events.discard(place);
    }

    pub(crate) fn any_cancelled_early(&self) -> bool {
        !self.cancelled_early.is_empty()
    }

    pub(crate) fn is_cancelled_early(&self, timer: Timer) -> bool {
        self.cancelled_early.contains_key(&timer)
    }

    pub(crate) fn is_running(&self, timer: Timer) -> bool {
        self.running.number(timer).is_some()
    }

    /// Called when no request waits any more.
    #[inline]
    pub(crate) fn forget_cancelled(&mut self) {
        self.cancelled_early.clear();
    }

    /// The timer that `fire_first` looks at, unless that has been cancelled.
    pub(crate) fn first(&self) -> Option<Timer> {
        Some(self.running.at(self.by_time.first()?)?.0)
    }

    /// Whether a timer may have ended by `time`.
    #[inline]
    pub(crate) fn any_due(&mut self, time: f64) -> bool {
        self.by_time.advance(time);
        self.by_time.first().is_some_and(|(due, ..)| due <= time.to_bits())
    }

    /// Fires the timer that is due first, unless it was cancelled: its event is requested. Returns
    /// that of one which repeats with how many firings it has skipped, if any.
    pub(crate) fn fire_first(
        &mut self,
        queue: &mut RequestQueue,
        time: f64,
    ) -> Option<(Header, u64)> {
        if let Some(number) = self.by_time.upcoming() {
            self.running.prefetch(number);
        }
        let end = self.by_time.pop()?;
        let (timer, Running { header, place, is_special, .. }) = *self.running.at(end)?;
        if is_special {
            if self.special.is_stopped(timer) {
                return None;
            } else if self.special.repeats(timer) {
                return self.fire_again(timer, queue, time);
            }
            self.special.forget(timer, header.target);
        }
        self.running.remove(end.2);
        let index = header.op.subject();
        let parked = &mut self.parked[index as usize];
        parked.events.remove_into(place, queue.new_values(index));
        parked.vacant.push(place);
        queue.push_header(header);
        None
    }

    /// Each running timer with its end, in the order in which they will fire.
    pub(crate) fn in_order(&self) -> Vec<(Timer, f64, Running)> {
        self.in_order_where(&|_| true)
    }

    /// The same for those whose events are `wanted`.
    pub(crate) fn in_order_where(
        &self,
        wanted: &dyn Fn(&Header) -> bool,
    ) -> Vec<(Timer, f64, Running)> {
        let mut all: Vec<_> = self.running.iter().filter(|it| wanted(&it.1.header)).collect();
        all.sort_unstable_by_key(|(_, running)| (running.due, running.order));
        all.into_iter().map(|&(timer, it)| (timer, f64::from_bits(it.due), it)).collect()
    }

    pub(crate) fn event(&self, of: &Running) -> Option<ValueRef<'_>> {
        self.parked[of.header.op.subject() as usize].events.get(of.place)
    }

    /// Becomes equal to `source`, in the memory that it has, except that it has no timers for the
    /// events that are not `kept`. After a panic it must be cleared.
    pub(crate) fn copy(&mut self, source: &Self, kept: impl Fn(u32) -> bool) {
        let Self { running, by_time, started, cancelled_early: _, parked, special } = source;
        let were_any = self.running.len() != 0;
        let is_kept = |running: &Running| kept(running.header.op.subject());
        if running.is_mostly_vacant() {
            self.renumber(running, is_kept);
        } else {
            self.running.copy(running, is_kept);
            self.by_time.copy(by_time);
        }
        self.started = *started;
        self.special.copy(special, &self.running);
        if !were_any && running.len() == 0 {
            return;
        }
        for ((index, into), from) in (0..).zip(&mut self.parked).zip(parked) {
            if kept(index) {
                into.events.copy(&from.events);
                into.vacant.clone_from(&from.vacant);
            } else {
                into.events.clear();
                into.vacant.clear();
            }
        }
    }

    /// Makes the `kept` ones of `source` its running timers, with no numbers left out.
    fn renumber(&mut self, source: &Roster, kept: impl Fn(&Running) -> bool) {
        self.running.clear();
        self.by_time.clear();
        for &(timer, running) in source.iter().filter(|it| kept(&it.1)) {
            self.by_time.push((running.due, running.order, self.running.insert(timer, running)));
        }
    }

    /// Gives back the memory that it does not need.
    pub(crate) fn shrink_to_fit(&mut self) {
        let old = std::mem::take(&mut self.running);
        self.by_time = Agenda::new();
        self.renumber(&old, |_| true);
        self.special.shrink_to_fit();
        for Parked { events, vacant } in &mut self.parked {
            let end = events.presence().slots().last().map_or(0, |place| place + 1);
            vacant.retain(|&place| place < end);
            vacant.shrink_to_fit();
            events.shrink_to_fit();
        }
    }

    /// About how many bytes it takes.
    pub(crate) fn weight(&self) -> usize {
        let each = size_of::<End>() + if self.any_special() { 160 } else { 0 };
        let events = self.parked.iter().map(|it| it.events.weight()).sum::<usize>();
        self.running.weight() + self.running.len() * each + events
    }

    /// Drops every timer. If an event's destructor panics, a further call drops the rest.
    pub(crate) fn clear(&mut self) {
        self.running.clear();
        self.by_time.clear();
        self.special = Special::default();
        self.cancelled_early.clear();
        for Parked { events, vacant } in &mut self.parked {
            vacant.clear();
            events.clear();
        }
    }
}
