//! Where logic puts its requests, without naming the world.

use super::rolls::Rolls;
use super::staging::StageFn;
use crate::base::entity::Entity;
use crate::base::hash::{Map, combine};
use crate::mail::queue::RequestQueue;
use crate::mail::request::{Action, Header, Op, Origin, Request, Task};
use crate::mail::terms::Terms;
use crate::mail::timers::{Timer, Timers};
use crate::storage::allocator::Allocator;
use crate::storage::clock::Clock;
use crate::storage::entities::Entities;
use std::any::Any;
use std::cell::{Cell, RefCell};

/// What a world has worked out about one type's requests.
pub(crate) struct Sender {
    /// The hash of its name.
    pub(crate) name_key: u64,
    /// The index of each entry of its `posts` and `inserts`. An entry's place here is its *port*.
    pub(crate) ports: Box<[u32]>,
    /// The index of each entry of its `reads` and `writes`.
    pub(crate) accessed: Box<[u32]>,
    /// Each entry of its `spawns`.
    pub(crate) prefabs: Box<[PrefabPort]>,
}

/// An entry of a type's `spawns`.
pub struct PrefabPort {
    /// The index of each part, in the order in which they are staged.
    pub(crate) parts: Box<[u32]>,
    /// The number by which the queue knows them.
    pub(crate) recipe: u32,
    pub(crate) name: &'static str,
    /// The states that it enters.
    pub(crate) terms: Terms,
    /// A [`StageFn`] of the prefab.
    pub(crate) stage: &'static (dyn Any + Send + Sync),
}

/// All that logic changes besides its own values. Each thread of a step has one of its own.
pub struct Outbox {
    pub(crate) queue: RefCell<RequestQueue>,
    /// `cx.spawn` reserves a slot. A step that spawns never runs on threads.
    pub(crate) allocator: RefCell<Allocator>,
    pub(crate) rolls: RefCell<Rolls>,
    /// How many timers were set outside passes.
    pub(crate) timers_set: Cell<u64>,
    /// The definition that each type has last asked for in vain. It only serves to name a drop.
    pub(crate) undefined: RefCell<Map<u32, String>>,
    /// Memory that the last search for pairs has left for the next.
    pub(crate) spare: Cell<Option<Box<dyn Any + Send>>>,
    /// By index.
    pub(crate) senders: &'static [Sender],
}

impl Outbox {
    pub(crate) fn new(queue: RequestQueue, senders: &'static [Sender]) -> Self {
        let (allocator, rolls, timers_set, undefined, spare) = Default::default();
        Self { queue: RefCell::new(queue), allocator, rolls, timers_set, undefined, spare, senders }
    }

    pub(crate) fn next_timer(&self) -> Timer {
        self.timers_set.update(|count| count + 1);
        Timer::outside_pass(self.timers_set.get())
    }

    /// The key of the next random stream that a handler of `sender` opens on `entity`.
    #[inline(never)]
    pub(crate) fn next_stream(&self, clock: &Clock, sender: u32, entity: Option<Entity>) -> u64 {
        let mut rolls = self.rolls.borrow_mut();
        let count = rolls.count_mut(sender, entity);
        *count += 1;
        combine(clock.stream(self.name_key(sender)), *count)
    }

    /// It cannot panic, so that the optimiser may drop it from code that never rolls.
    #[inline]
    pub(crate) fn name_key(&self, sender: u32) -> u64 {
        self.senders.get(sender as usize).map_or(0, |sender| sender.name_key)
    }

    /// The index of the type at a port of `sender`.
    #[inline(always)]
    pub(crate) fn port(&self, sender: u32, port: usize) -> u32 {
        self.senders[sender as usize].ports[port]
    }

    pub(crate) fn request(&self, task: Task, target: Option<Entity>, origin: Origin) {
        self.queue.borrow_mut().push(&Request { task, target, origin });
    }

    /// Requests a timer for the `event` that has just been pushed.
    pub(crate) fn request_timer(
        &self,
        event: u32,
        timer: Timer,
        due: f64,
        target: Option<Entity>,
        origin: Origin,
    ) {
        let op = Op::new(Action::StartTimer, event);
        self.queue.borrow_mut().push_timer(Header { op, target, origin }, timer, due);
    }

    /// Makes the request to build `name`, which cannot be found.
    #[cold]
    pub(crate) fn request_undefined(&self, name: &str, origin: Origin) {
        name.clone_into(self.undefined.borrow_mut().entry(origin.sender).or_default());
        self.request(Task::Undefined, None, origin);
    }

    /// Makes a request that has no operands and no values.
    #[inline(always)]
    pub(crate) fn request_plain(&self, op: Op, target: Option<Entity>, origin: Origin) {
        self.push_plain(op, target, origin.sender, origin.entity);
    }

    /// It takes the origin apart, since that would be passed in memory.
    #[inline(never)]
    fn push_plain(&self, op: Op, target: Option<Entity>, sender: u32, entity: Option<Entity>) {
        let origin = Origin { sender, entity };
        self.queue.borrow_mut().push_header(Header { op, target, origin });
    }

    /// Pushes a value for a request, and returns the index of its type, which is at `port`.
    #[inline(always)]
    pub(crate) fn push_value<T: 'static>(&self, sender: u32, port: usize, value: T) -> u32 {
        let index = self.port(sender, port);
        self.queue.borrow_mut().new_values(index).push(value);
        index
    }

    /// Makes a request about the type at `port`, with `value`. It is kept out of line so that a
    /// handler that rarely posts stays small enough to be inlined itself.
    #[inline(never)]
    pub(crate) fn submit<T: 'static>(
        &self,
        action: Action,
        port: usize,
        value: T,
        target: Option<Entity>,
        origin: Origin,
    ) {
        let (index, mut queue) = (self.port(origin.sender, port), self.queue.borrow_mut());
        queue.new_values(index).push(value);
        queue.push_header(Header { op: Op::new(action, index), target, origin });
    }

    /// Posts `Changed` for the sender's own type.
    #[inline(never)]
    pub(crate) fn announce<T: 'static>(&self, before: T, after: T, origin: Origin) {
        let mut queue = self.queue.borrow_mut();
        let values = queue.new_values(origin.sender);
        values.push(before);
        values.push(after);
        let op = Op::new(Action::Changed, origin.sender);
        queue.push_header(Header { op, target: origin.entity, origin });
    }

    /// The entry `place` of the `spawns` of `sender`, and how to stage one.
    #[inline]
    pub(crate) fn prefab<P: 'static>(
        &self,
        sender: u32,
        place: usize,
    ) -> (&PrefabPort, &StageFn<P>) {
        let port = &self.senders[sender as usize].prefabs[place];
        (port, port.stage.downcast_ref().expect("the entry is of this prefab"))
    }
}

/// Everything that a [`Cx`](crate::Cx) needs besides its entity.
#[derive(Clone, Copy)]
pub struct Outlet<'a> {
    pub(crate) entities: &'a Entities,
    pub(crate) outbox: &'a Outbox,
    pub(crate) timers: &'a Timers,
    /// The index of the type whose requests these are.
    pub(crate) sender: u32,
    pub(crate) dt: f32,
}

impl<'a> Outlet<'a> {
    #[inline(always)]
    pub(crate) fn new(
        entities: &'a Entities,
        outbox: &'a Outbox,
        timers: &'a Timers,
        sender: u32,
    ) -> Self {
        Self { entities, outbox, timers, sender, dt: entities.clock.dt }
    }
}
