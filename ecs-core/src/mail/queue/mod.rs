//! The queue of requests.
//!
//! Headers wait in one queue, further operands in another, and values in a queue for each type. New
//! entries join at the back as *fresh*. A *commit* moves the fresh entries of every queue to its
//! front, in their order. So what a handler requests runs before what was already waiting, and the
//! values of the first request are always the first of their types.

mod operands;

use super::fifo::Fifo;
use super::marks::Marks;
use super::request::{Action, Header, Op, Recipe, Request, Task};
use crate::storage::value::{ValueRef, ValueType};
use crate::storage::values::{Descent, Values};
use operands::decode;

/// The waiting values of one type, as in a [`Fifo`].
struct Payloads {
    committed: Values,
    fresh: Values,
}

pub struct RequestQueue {
    headers: Fifo<Header>,
    /// The operands that do not fit in a header.
    words: Fifo<u64>,
    /// By index.
    payloads: Box<[Payloads]>,
    /// The types that have fresh values.
    touched: Vec<u32>,
    /// How many of the requests are a [`Task::Bind`].
    binds: usize,
    marks: Option<Box<Marks>>,
    recipes: &'static [Recipe],
}

/// Making requests. A request's values are pushed just before it or just after it.
impl RequestQueue {
    pub(crate) fn new(
        types: impl Iterator<Item = &'static ValueType>,
        recipes: &'static [Recipe],
    ) -> Self {
        let payloads = |ty| Payloads { committed: Values::new(ty), fresh: Values::new(ty) };
        let payloads = types.map(payloads).collect();
        let (headers, words) = (Fifo::new(), Fifo::new());
        Self { headers, words, payloads, touched: Vec::new(), binds: 0, marks: None, recipes }
    }

    /// Gives `mark` to the requests that are made from now on. Those before the first call have 0.
    pub(crate) fn mark_from_now(&mut self, mark: u32) {
        let fresh = self.fresh();
        self.marks.get_or_insert_with(|| Box::new(Marks::new())).set(fresh, mark);
    }

    /// The mark of the first committed request.
    pub(crate) fn first_mark(&self) -> u32 {
        self.marks.as_ref().map_or(0, |marks| marks.first(self.committed().len()))
    }

    pub(crate) fn forget_marks(&mut self) {
        self.marks = None;
    }

    /// Where to push a value of the type `index` for a new request.
    #[inline(always)]
    pub(crate) fn new_values(&mut self, index: u32) -> &mut Values {
        let fresh = &mut self.payloads[index as usize].fresh;
        if fresh.len() == 0 {
            self.touched.push(index);
        }
        fresh
    }

    /// Pushes a request that is no more than its header: an event, an insert, a remove or a despawn.
    #[inline(always)]
    pub(crate) fn push_header(&mut self, header: Header) {
        self.headers.fresh.push(header);
    }

    /// Moves the fresh requests of `other` to the back of this queue.
    #[cfg(feature = "parallel")]
    pub(crate) fn append(&mut self, other: &mut Self) {
        self.headers.fresh.append(&mut other.headers.fresh);
        self.words.fresh.append(&mut other.words.fresh);
        self.binds += std::mem::take(&mut other.binds);
        for index in other.touched.drain(..) {
            self.new_values(index).append(&mut other.payloads[index as usize].fresh);
        }
    }
}

/// Taking requests out.
impl RequestQueue {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.headers.committed.len() + self.fresh()
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many requests came after the last commit.
    #[inline]
    pub(crate) fn fresh(&self) -> usize {
        self.headers.fresh.len()
    }

    /// The fresh request, if there is just one.
    #[inline]
    pub(crate) fn lone_fresh(&self) -> Option<Header> {
        if let [header] = *self.headers.fresh { Some(header) } else { None }
    }

    /// Takes out the one fresh request, an event of `op`, and makes its values the first of their
    /// type. Returns where they start. No value of another type moves.
    #[inline(always)]
    pub(crate) fn take_lone_event(&mut self, op: Op) -> *mut u8 {
        self.headers.fresh.clear();
        self.touched.clear();
        let Payloads { committed, fresh } = &mut self.payloads[op.subject() as usize];
        committed.append_reversed(fresh);
        committed.top(op.event_values())
    }

    /// Puts the fresh requests, and their values, ahead of those that were waiting.
    #[inline]
    pub(crate) fn commit(&mut self) {
        if let Some(marks) = &mut self.marks {
            marks.commit(self.headers.committed.len(), self.headers.fresh.len());
        }
        self.headers.commit();
        self.words.commit();
        while let Some(index) = self.touched.pop() {
            let Payloads { committed, fresh } = &mut self.payloads[index as usize];
            committed.append_reversed(fresh);
        }
    }

    /// The committed request that has `ahead` before it.
    #[inline(always)]
    pub(crate) fn peek(&self, ahead: usize) -> Option<&Header> {
        let committed = &self.headers.committed;
        committed.get(committed.len().wrapping_sub(ahead + 1))
    }

    /// The committed requests, the first of them last.
    #[inline(always)]
    pub(crate) fn committed(&self) -> &[Header] {
        &self.headers.committed
    }

    /// Makes the `Changed` at `place` in [`committed`](Self::committed) the first request.
    pub(crate) fn put_change_first(&mut self, place: usize) {
        let (ahead, op) = (self.committed().len() - 1 - place, self.committed()[place].op);
        let types = self.iter().take(ahead).flat_map(|request| request.task.value_types());
        let above = types.filter(|&index| index == op.subject()).count();
        self.first_values(op.subject()).lift(op.event_values(), above);
        self.headers.committed[place..].rotate_left(1);
        self.marks.iter_mut().for_each(|it| it.put_first(self.headers.committed.len(), place));
    }

    #[inline]
    pub(crate) fn has_binds(&self) -> bool {
        self.binds != 0
    }

    /// Gives the first request, which is a despawn, other flags.
    pub(crate) fn flag_despawn(&mut self, flags: u32) {
        let first = self.headers.committed.last_mut().expect("there is a first request");
        first.op = Op::new(Action::Despawn, flags);
    }

    /// As `pop`, for a request that is no more than its header.
    #[inline(always)]
    pub(crate) fn pop_header(&mut self) -> Header {
        self.headers.pop()
    }

    /// The committed values of the type `index`, of which the first in line is the last. Making
    /// requests neither moves nor changes them.
    #[inline(always)]
    pub(crate) fn first_values(&mut self, index: u32) -> &mut Values {
        &mut self.payloads[index as usize].committed
    }

    /// The values of the first event of `op`. Those of a `Changed` are the new, then the old.
    pub(crate) fn first_event(&self, op: Op) -> ValueRef<'_> {
        self.payloads[op.subject() as usize].committed.last(op.event_values())
    }

    /// Where those values start. They stay there until `first_values` changes or a commit comes.
    #[inline(always)]
    pub(crate) fn first_event_ptr(&mut self, op: Op) -> *mut u8 {
        self.first_values(op.subject()).top(op.event_values())
    }

    /// Drops those values.
    #[inline(always)]
    pub(crate) fn drop_first_event(&mut self, op: Op) {
        let values = self.first_values(op.subject());
        values.drop_last();
        if op.event_values() == 2 {
            values.drop_last();
        }
    }

    /// The places of the values of the committed events of `op`, as `first_event_ptr` gives them.
    #[inline(always)]
    pub(crate) fn event_cursor(&mut self, op: Op) -> Descent {
        self.first_values(op.subject()).descent(op.event_values())
    }

    /// Drops the first `count` requests, which are events of `op`, and returns the last of them.
    #[inline(always)]
    pub(crate) fn drop_events(&mut self, op: Op, count: usize) -> Option<Header> {
        let left = self.headers.committed.len() - count;
        let last = *self.headers.committed.get(left)?;
        self.headers.committed.truncate(left);
        self.first_values(op.subject()).drop_top(count * op.event_values());
        Some(last)
    }

    /// Drops the values of a request that has been taken.
    pub(crate) fn drop_values(&mut self, task: &Task) {
        task.value_types().into_iter().for_each(|index| self.first_values(index).drop_last());
    }

    /// Gives back the memory that it does not need.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.headers.shrink_to_fit();
        self.words.shrink_to_fit();
        for Payloads { committed, fresh } in &mut self.payloads {
            committed.shrink_to_fit();
            fresh.shrink_to_fit();
        }
    }

    /// Drops every request. If a value's destructor panics, a further call drops the rest.
    pub(crate) fn clear(&mut self) {
        self.headers.clear();
        self.words.clear();
        self.touched.clear();
        self.binds = 0;
        for Payloads { committed, fresh } in &mut self.payloads {
            committed.clear();
            fresh.clear();
        }
    }

    /// Takes out every request, and leaves the values.
    pub(crate) fn take_requests(&mut self) -> Vec<Request> {
        let headers = std::mem::replace(&mut self.headers, Fifo::new());
        let words = std::mem::replace(&mut self.words, Fifo::new());
        let mut words = words.iter();
        self.binds = 0;
        headers
            .iter()
            .map(|header| decode(header, self.recipes, || words.next().unwrap_or(0)))
            .collect()
    }
}

/// Reading and copying the whole queue.
impl RequestQueue {
    /// The requests, in their order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Request> {
        let mut words = self.words.iter();
        self.headers
            .iter()
            .map(move |header| decode(header, self.recipes, || words.next().unwrap_or(0)))
    }

    /// How many values of the type `index` wait.
    pub(crate) fn value_count(&self, index: u32) -> usize {
        let Payloads { committed, fresh } = &self.payloads[index as usize];
        committed.len() + fresh.len()
    }

    /// The waiting value of the type `index` that has `ahead` before it.
    pub(crate) fn value(&self, index: u32, ahead: usize) -> Option<ValueRef<'_>> {
        let Payloads { committed, fresh } = &self.payloads[index as usize];
        match ahead.checked_sub(committed.len()) {
            Some(at) => fresh.get(at),
            None => committed.get(committed.len() - 1 - ahead),
        }
    }

    /// Becomes equal to `source`, in the memory that it has, except that it has no values of the
    /// types that are not `kept`. Between a world's calls all requests are fresh, as this needs.
    pub(crate) fn copy(&mut self, source: &Self, kept: impl Fn(u32) -> bool) {
        let Self { headers, words, payloads, touched, binds, marks: _, recipes: _ } = source;
        if self.is_empty() && source.is_empty() {
            return;
        }
        self.binds = *binds;
        self.headers.copy(headers);
        self.words.copy(words);
        self.touched.clone_from(touched);
        self.touched.retain(|&index| kept(index));
        for ((index, into), from) in (0..).zip(&mut self.payloads).zip(payloads) {
            into.committed.clear();
            if from.fresh.len() != 0 && kept(index) {
                into.fresh.copy(&from.fresh);
            } else {
                into.fresh.clear();
            }
        }
        if self.touched.len() == touched.len() {
            return;
        }
        for mut request in self.take_requests() {
            if let Task::Spawn(parts, terms) | Task::Apply(parts, terms) = &mut request.task {
                parts.retain(|&mut part| kept(part));
                terms.retain(&kept);
            }
            if request.task.value_types().into_iter().all(&kept) {
                self.push(&request);
            }
        }
    }
}
