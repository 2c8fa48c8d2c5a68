//! Where requests wait.
//!
//! Headers wait in one queue, and values in a typed queue, or *lane*, for each type. New entries
//! join at the back as *fresh*. A *commit* moves the fresh entries of every queue to its front, in
//! their order. So what a handler requests runs before what was already waiting, and the value for
//! the first header is always first in its lane.

use super::request::{Action, Op, Origin, Request};
use crate::hash::Map;
use crate::storage::allocator::Allocator;
use crate::world::schema::{Lanes, Schema};
use crate::{Entity, Timer};
use std::cell::{Cell, RefCell};

/// Up to this many items are committed one by one.
const FEW: usize = 16;

/// A queue in two stacks, which costs less per item than a ring.
#[derive(Clone)]
pub(crate) struct Fifo<T> {
    /// The front of the queue, first item last.
    committed: Vec<T>,
    /// The back of the queue: what came after the last commit.
    fresh: Vec<T>,
}

impl<T> Default for Fifo<T> {
    fn default() -> Self {
        Self { committed: Vec::new(), fresh: Vec::new() }
    }
}

impl<T> Fifo<T> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.committed.len() + self.fresh.len()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many items came after the last commit.
    #[inline]
    pub(crate) fn fresh(&self) -> usize {
        self.fresh.len()
    }

    /// The first committed item.
    #[inline]
    pub(crate) fn first(&self) -> Option<&T> {
        self.committed.last()
    }

    /// The committed item that has `ahead` before it.
    #[inline]
    pub(crate) fn nth(&self, ahead: usize) -> Option<&T> {
        self.committed.get(self.committed.len().wrapping_sub(ahead + 1))
    }

    /// The items, front to back.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.committed.iter().rev().chain(&self.fresh)
    }

    #[inline]
    pub(crate) fn push(&mut self, item: T) {
        self.fresh.push(item);
    }

    #[inline]
    pub(crate) fn push_first(&mut self, item: T) {
        self.committed.push(item);
    }

    /// Takes the first committed item.
    #[inline]
    pub(crate) fn pop(&mut self) -> T {
        self.committed.pop().expect("each request has its values in the mail")
    }

    /// Takes the last fresh item.
    #[inline]
    pub(crate) fn pop_fresh(&mut self) -> T {
        self.fresh.pop().expect("each request has its values in the mail")
    }

    /// The fresh item, if there is just one.
    #[inline]
    pub(crate) fn lone_fresh(&self) -> Option<&T> {
        self.fresh.first().filter(|_| self.fresh.len() == 1)
    }

    #[inline]
    pub(crate) fn commit(&mut self) {
        if self.fresh.len() > FEW {
            self.fresh.reverse();
            if self.committed.is_empty() {
                return std::mem::swap(&mut self.committed, &mut self.fresh);
            }
            return self.committed.append(&mut self.fresh);
        }
        while let Some(item) = self.fresh.pop() {
            self.committed.push(item);
        }
    }

    /// Drops the items one at a time. `Vec::clear` would abort if two destructors panicked.
    pub(crate) fn clear(&mut self) {
        while self.committed.pop().or_else(|| self.fresh.pop()).is_some() {}
    }

    /// Becomes equal to `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self)
    where
        T: Clone,
    {
        self.committed.clone_from(&source.committed);
        self.fresh.clone_from(&source.fresh);
    }

    /// Moves the fresh items of `other` to the back of this queue.
    #[cfg(feature = "parallel")]
    pub(crate) fn append(&mut self, other: &mut Self) {
        self.fresh.append(&mut other.fresh);
    }
}

/// The values of one type that are not on an entity.
pub struct Lane<T> {
    /// Those of waiting requests.
    pub(crate) queue: RefCell<Fifo<T>>,
    /// Output events that the host has yet to drain.
    pub(crate) kept: Vec<(Option<Entity>, T)>,
    /// The events of running timers.
    pub(crate) parked: Vec<Option<T>>,
    /// The empty places in `parked`.
    pub(crate) vacant: Vec<usize>,
}

impl<T> Lane<T> {
    pub(crate) fn new() -> Self {
        let queue = RefCell::default();
        Self { queue, kept: Vec::new(), parked: Vec::new(), vacant: Vec::new() }
    }

    /// Moves the first value in the queue to a place of its own, and returns that place.
    pub(crate) fn park(&mut self) -> usize {
        let value = self.queue.get_mut().pop();
        let place = self.vacant.pop().unwrap_or_else(|| {
            self.parked.push(None);
            self.parked.len() - 1
        });
        self.parked[place] = Some(value);
        place
    }

    /// Moves a parked value to the front of the queue.
    pub(crate) fn unpark(&mut self, place: usize) {
        let value = self.parked[place].take().expect("each timer has its event parked");
        self.vacant.push(place);
        self.queue.get_mut().push_first(value);
    }
}

/// The part of the mail that is the same in every world.
#[derive(Clone, Default)]
pub struct Desk {
    pub(crate) requests: RefCell<Fifo<Request>>,
    /// The operands that do not fit in a header.
    pub(crate) words: RefCell<Fifo<u64>>,
    /// The types whose lanes have fresh values.
    pub(crate) touched: RefCell<Vec<u32>>,
    /// Here because `cx.spawn` reserves a slot. A step that spawns never runs on threads.
    pub(crate) allocator: RefCell<Allocator>,
    /// How many random streams each type has opened in handlers, on each entity, in this tick.
    pub(crate) rolls: RefCell<Map<(u32, Option<Entity>), u64>>,
    /// How many timers were set outside passes.
    pub(crate) timers_set: Cell<u64>,
}

impl Desk {
    #[inline]
    pub(crate) fn request(&self, op: Op, target: Option<Entity>, origin: Origin) {
        self.requests.borrow_mut().push(Request { op, target, origin });
    }

    #[inline]
    pub(crate) fn push_words<const N: usize>(&self, words: [u64; N]) {
        let mut queue = self.words.borrow_mut();
        words.into_iter().for_each(|word| queue.push(word));
    }

    #[inline]
    pub(crate) fn pop_words<const N: usize>(&mut self) -> [u64; N] {
        std::array::from_fn(|_| self.words.get_mut().pop())
    }

    pub(crate) fn set_parent(&self, child: Entity, parent: Option<Entity>, origin: Origin) {
        self.push_words([parent.map_or(0, Entity::to_bits)]);
        self.request(Op::new(Action::SetParent, 0), Some(child), origin);
    }

    pub(crate) fn cancel(&self, timer: Timer, origin: Origin) {
        self.push_words(timer.0);
        self.request(Op::new(Action::CancelTimer, 0), None, origin);
    }

    pub(crate) fn next_timer(&self) -> Timer {
        self.timers_set.update(|count| count + 1);
        Timer::outside_pass(self.timers_set.get())
    }

    pub(crate) fn next_roll(&self, origin: Origin) -> u64 {
        let mut rolls = self.rolls.borrow_mut();
        let count = rolls.entry((origin.sender, origin.entity)).or_default();
        *count += 1;
        *count
    }
}

pub struct Mail<W: Schema> {
    pub(crate) desk: Desk,
    pub(crate) lanes: W::Fields<Lanes>,
    /// Here because logic stages a definition's values.
    #[cfg(feature = "definitions")]
    pub(crate) shelf: crate::definitions::library::Shelf<W>,
}

impl<W: Schema> Mail<W> {
    pub(crate) fn new() -> Box<Self> {
        Box::new(Self {
            desk: Desk::default(),
            lanes: W::fields(),
            #[cfg(feature = "definitions")]
            shelf: Default::default(),
        })
    }
}
