//! Carrying out the waiting requests, depth first and within limits.

use super::deliver::Outcome;
use super::dropped::Refusal;
use super::limits::Budget;
use super::request::{Action, Op, Origin, Request};
use crate::world::registry::LaneOp;
use crate::world::schema::Schema;
use crate::world::state::{State, unpoisoned};
use crate::{Entity, Timer};
use smallvec::SmallVec;

/// A request whose children are being carried out.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// How many requests are left in the queue when its children are done.
    pub(super) floor: usize,
    pub(crate) request: Request,
}

/// The indices of the parts of a spawn or an apply.
pub(crate) type Parts = SmallVec<[u32; 16]>;

impl<W: Schema> State<W> {
    /// Carries out all waiting requests, and all that they set off.
    #[inline]
    pub(crate) fn drain(&mut self) {
        if !self.desk().requests.get_mut().is_empty() {
            self.cascade();
        }
    }

    fn cascade(&mut self) {
        self.commit();
        loop {
            let queue = self.desk().requests.get_mut();
            let (Some(&next), left) = (queue.first(), queue.len()) else { break };
            self.leave_frames(left - 1);
            if super::trace::enabled() {
                super::trace::request(self.registry, next, &self.frames);
            }
            let outcome = self.carry_out(next);
            let queue = self.desk().requests.get_mut();
            let (made, left) = (queue.fresh(), queue.len() - queue.fresh());
            self.leave_frames(left);
            if self.frames.is_empty() {
                self.budget = Budget::default();
            }
            if made != 0 {
                self.commit();
                self.frames.push(Frame { floor: left, request: outcome.request });
            }
            self.enforce_limits(made, outcome.calls);
        }
        self.frames.clear();
        self.timers.forestalled.clear();
    }

    /// Carries out what the local event `cause` has just requested, if `cause` is a root and that is
    /// one local event. This is the common case, and needs neither a commit nor a frame unless the
    /// chain goes on. Returns the outcome that `cascade` has to go on from, if any.
    #[inline(never)]
    pub(crate) fn follow_up(&mut self, cause: &Request) -> Option<Outcome> {
        let plain = || Some(Outcome { request: *cause, calls: 0 });
        let desk = &mut unpoisoned(self.mail.get_mut()).desk;
        let Some(&request) = desk.requests.get_mut().lone_fresh() else { return plain() };
        let Some(courier) = self.registry.courier(request.op) else { return plain() };
        let target = request.target.filter(|&target| self.scene.slots.contains(target));
        let is_free = self.frames.is_empty() && self.limits.depth != 0;
        let Some(target) = target.filter(|_| is_free) else { return plain() };
        desk.requests.get_mut().pop_fresh();
        desk.touched.get_mut().clear();
        (courier.relay)(self, target);

        let queue = self.desk().requests.get_mut();
        if queue.fresh() == 0 {
            return None;
        }
        // The chain goes on, so `cause` is booked as `cascade` would have. That cuts nothing.
        let floor = queue.len() - queue.fresh();
        self.frames.push(Frame { floor, request: *cause });
        self.budget = Budget::default();
        self.enforce_limits(1, 0);
        Some(Outcome { request, calls: 0 })
    }

    /// Leaves the frames that a request with `left` others behind it does not belong to.
    #[inline]
    fn leave_frames(&mut self, left: usize) {
        while self.frames.pop_if(|frame| frame.floor > left).is_some() {}
    }

    /// Puts the fresh requests, and their values, ahead of those that were waiting.
    #[inline]
    pub(crate) fn commit(&mut self) {
        let registry = self.registry;
        let mail = self.mail();
        mail.desk.requests.get_mut().commit();
        mail.desk.words.get_mut().commit();
        while let Some(index) = mail.desk.touched.get_mut().pop() {
            (registry.entry(index).lane)(&mut mail.lanes, LaneOp::Commit);
        }
    }

    #[inline]
    fn carry_out(&mut self, request: Request) -> Outcome {
        let done = Outcome { request, calls: 0 };
        let dead = request.target.is_some_and(|target| !self.scene.slots.contains(target));
        if dead && request.op.action() != Action::Spawn {
            self.discard_first(Refusal::Dead);
            return done;
        }
        if let Some(courier) = self.registry.courier(request.op) {
            return (courier.deliver)(self);
        }
        self.desk().requests.get_mut().pop();
        if let Err(refusal) = self.restructure(request) {
            self.count_dropped(request, refusal);
        }
        done
    }

    /// Carries out a request that is not an event.
    fn restructure(&mut self, request: Request) -> Result<(), Refusal> {
        let (action, subject) = (request.op.action(), request.op.subject());
        let target = request.target.unwrap_or(Entity::DEAD);
        match action {
            Action::Event | Action::Changed => unreachable!("events are delivered"),
            Action::Insert => (self.registry.entry(subject).place)(self, target),
            Action::Remove => {
                if self.has(subject, target) {
                    self.prepare_removal(subject, target).map_err(Refusal::Requires)?;
                    self.discard(subject, target.slot());
                }
            }
            Action::Spawn | Action::Apply => {
                let mut parts = self.pop_parts(subject);
                let checked = self.check_parts(target, &parts);
                #[cfg(feature = "scripts")]
                let checked = checked.and_then(|()| self.check_staged_scripts(target, &parts));
                if let Err(unmet) = checked {
                    self.abandon(request, &parts);
                    return Err(Refusal::Requires(unmet));
                }
                if action == Action::Spawn {
                    self.scene.slots.activate(target.slot());
                }
                self.build(target, &mut parts);
            }
            Action::Despawn => self.despawn(target),
            Action::SetParent => {
                let [bits] = self.desk().pop_words();
                match Entity::from_bits(bits) {
                    Some(parent) => self.set_parent(target, parent)?,
                    None => drop(self.scene.hierarchy.unlink(target)),
                }
            }
            Action::StartTimer => {
                let [high, low, due] = self.desk().pop_words();
                if self.timers.forestalled.contains_key(&Timer([high, low])) {
                    self.on_lane(subject, LaneOp::DropFirst);
                    return Ok(());
                }
                let place = self.on_lane(subject, LaneOp::Park);
                let op = Op::new(Action::Event, subject);
                self.timers.start(Timer([high, low]), due, Request { op, ..request }, place);
            }
            Action::CancelTimer => {
                let timer = Timer(self.desk().pop_words());
                if let Some(running) = self.timers.cancel(timer) {
                    self.on_lane(running.request.op.subject(), LaneOp::Unpark(running.place));
                    self.on_lane(running.request.op.subject(), LaneOp::DropFirst);
                } else {
                    self.timers.forestalled.insert(timer, ());
                }
            }
        }
        Ok(())
    }

    /// Fires, one by one, the timers that have ended.
    #[inline]
    pub(crate) fn fire_timers(&mut self) {
        while let Some(running) = self.timers.pop_due(self.scene.clock.time) {
            self.on_lane(running.request.op.subject(), LaneOp::Unpark(running.place));
            self.desk().requests.get_mut().push(running.request);
            self.cascade();
        }
    }

    fn on_lane(&mut self, index: u32, op: LaneOp) -> usize {
        (self.registry.entry(index).lane)(&mut self.mail().lanes, op)
    }

    fn pop_parts(&mut self, count: u32) -> Parts {
        let words = self.desk().words.get_mut();
        (0..count).map(|_| words.pop() as u32).collect()
    }

    /// Gives up a spawn or an apply.
    fn abandon(&mut self, request: Request, parts: &[u32]) {
        self.release_promise(request);
        for &part in parts {
            self.on_lane(part, LaneOp::DropFirst);
        }
    }

    /// If `request` is a spawn, makes its handle stale for good.
    pub(crate) fn release_promise(&mut self, request: Request) {
        if let (Action::Spawn, Some(entity)) = (request.op.action(), request.target) {
            self.free_slot(entity);
        }
    }

    /// Drops the first request, and its values.
    #[cold]
    pub(super) fn discard_first(&mut self, refusal: Refusal) {
        let request = self.desk().requests.get_mut().pop();
        self.count_dropped(request, refusal);
        let subject = request.op.subject();
        if let Action::Spawn | Action::Apply = request.op.action() {
            let parts = self.pop_parts(subject);
            return self.abandon(request, &parts);
        }
        let (words, values) = request.op.operands();
        for _ in 0..words {
            self.desk().words.get_mut().pop();
        }
        for _ in 0..values {
            self.on_lane(subject, LaneOp::DropFirst);
        }
    }

    fn count_dropped(&mut self, request: Request, refusal: Refusal) {
        // Nothing, applied to nothing, stands for a definition that could not be staged.
        let is_undefined =
            (request.op, request.target) == (Op::new(Action::Apply, 0), Some(Entity::DEAD));
        let refusal = if is_undefined { Refusal::Undefined } else { refusal };
        super::trace::dropped(self.registry, request, refusal);
        let op = match request.op.action() {
            action @ (Action::Spawn | Action::Apply) => Op::new(action, 0),
            _ => request.op,
        };
        *self.dropped.entry((request.origin.sender, op, refusal)).or_default() += 1;
    }

    /// Drops every waiting request, after a panic.
    #[cold]
    pub(crate) fn clear_mail(&mut self) {
        self.frames.clear();
        self.timers.forestalled.clear();
        self.runaway = None;
        self.scene.clock.dt = 0.0;
        #[cfg(feature = "parallel")]
        self.threads.clear_mail(self.registry);
        self.desk().requests.get_mut().commit();
        while !self.desk().requests.get_mut().is_empty() {
            let request = self.desk().requests.get_mut().pop();
            self.release_promise(request);
        }
        let desk = self.desk();
        desk.words.get_mut().clear();
        desk.touched.get_mut().clear();
        for index in 0..self.registry.entries.len() {
            self.on_lane(index as u32, LaneOp::Clear);
        }
    }

    /// Queues an event from the host.
    #[inline]
    pub(crate) fn queue<E>(&mut self, event: E, target: Option<Entity>)
    where
        E: crate::Listed<W>,
    {
        let env = self.env();
        env.port().push(&env.mail.desk, event);
        env.mail.desk.request(Op::new(Action::Event, E::INDEX), target, Origin::HOST);
    }

    /// Queues the start of a timer from the host.
    pub(crate) fn queue_after<E>(&mut self, seconds: f32, event: E, target: Option<Entity>) -> Timer
    where
        E: crate::Listed<W>,
    {
        let env = self.env();
        let (desk, due) = (&env.mail.desk, env.scene.clock.after(seconds));
        let timer = desk.next_timer();
        env.port().submit_timer(desk, timer, due, event, target, Origin::HOST);
        timer
    }
}
