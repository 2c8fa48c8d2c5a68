//! Carrying out the waiting requests, depth first and within limits.

use super::deliver::Outcome;
use super::dropped::Refusal;
use super::mail::Mail;
use super::request::{Action, Op, Origin, Request};
use crate::world::registry::LaneOp;
use crate::world::schema::{Lanes, Schema};
use crate::world::state::State;
use crate::{Entity, Runaway, RunawayLink, Timer};
use smallvec::SmallVec;

/// How much one request from a step or from the host may set off.
///
/// A request's *descendants* are the requests made while it is carried out, theirs, and so on. Past
/// any limit the remaining descendants of that one request are dropped, everything else runs, and
/// the call returns [`Error::Runaway`](crate::Error::Runaway). The largest fan-out of one event in
/// the chain is not counted, so one game-level event can reach any number of subscribers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The most generations of descendants. The default is 1,000,000.
    pub depth: u64,
    /// The most descendants in all. The default is 5,000,000.
    pub requests: u64,
    /// The most calls of handlers and interceptors for game-level events. The default is
    /// 100,000,000. This stops a loop that makes few requests, but reaches many subscribers.
    pub calls: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 1_000_000, requests: 5_000_000, calls: 100_000_000 }
    }
}

/// A request whose children are being carried out.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// How many requests are left in the queue when its children are done.
    floor: usize,
    pub(crate) request: Request,
}

/// A sum that leaves out its largest term.
#[derive(Clone, Copy, Default)]
struct Spent {
    sum: u64,
    largest: u64,
}

impl Spent {
    #[inline]
    fn add(&mut self, term: u64) -> u64 {
        self.sum += term.min(self.largest);
        self.largest = term.max(self.largest);
        self.sum
    }
}

/// The indices of the parts of a spawn or an apply.
pub(crate) type Parts = SmallVec<[u32; 16]>;

/// How far back a runaway chain is searched for its loop, and how many links its error names.
const LINKS_SEARCHED: usize = 256;
const LINKS_NAMED: usize = 8;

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
        let (mut requests, mut calls) = (Spent::default(), Spent::default());
        loop {
            let queue = self.desk().requests.get_mut();
            let (Some(&next), left) = (queue.first(), queue.len()) else { break };
            if super::trace::enabled() {
                self.leave_frames(left - 1);
                super::trace::request(self.registry, next, &self.frames);
            }
            let outcome = self.carry_out(next);
            let queue = self.desk().requests.get_mut();
            let (made, left) = (queue.fresh(), queue.len() - queue.fresh());
            self.leave_frames(left);
            if self.frames.is_empty() {
                (requests, calls) = Default::default();
            }
            if made != 0 {
                self.commit();
                self.frames.push(Frame { floor: left, request: outcome.request });
            }
            let limits = self.limits;
            if self.frames.len() as u64 > limits.depth {
                self.cut("depth", limits.depth);
            } else if requests.add(made as u64) > limits.requests {
                self.cut("requests", limits.requests);
            } else if calls.add(outcome.calls) > limits.calls {
                self.cut("calls", limits.calls);
            }
        }
        self.frames.clear();
        self.timers.forestalled.clear();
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
        let (action, subject) = (request.op.action(), request.op.subject());
        let done = Outcome { request, calls: 0 };
        let dead = request.target.is_some_and(|target| !self.scene.slots.contains(target));
        if dead && action != Action::Spawn {
            self.discard_first(Refusal::Dead);
            return done;
        }
        let deliver = match action {
            Action::Event => self.registry.entry(subject).deliver,
            Action::Changed => self.registry.entry(subject).deliver_change,
            _ => {
                self.desk().requests.get_mut().pop();
                if let Err(refusal) = self.restructure(request) {
                    self.count_dropped(request, refusal);
                }
                return done;
            }
        };
        deliver.expect("only events are posted")(self)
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
                    self.scene.slots.activate(target);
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
    fn discard_first(&mut self, refusal: Refusal) {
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

    /// Drops the remaining descendants of the current root request.
    #[cold]
    fn cut(&mut self, limit: &'static str, value: u64) {
        let Some(floor) = self.frames.first().map(|root| root.floor) else { return };
        if self.desk().requests.get_mut().len() == floor {
            return;
        }
        if self.runaway.is_none() {
            let links = self.last_links();
            #[cfg(feature = "scripts")]
            let links = self.scripts.log.name(links);
            self.runaway = Some(Box::new(Runaway { limit, value, links, count: 0 }));
        }
        self.runaway.iter_mut().for_each(|runaway| runaway.count += 1);
        while self.desk().requests.get_mut().len() > floor {
            self.discard_first(Refusal::Cut);
        }
        self.frames.clear();
    }

    /// The last distinct links of the chain, oldest first. If any repeat, only those that do.
    fn last_links(&mut self) -> Vec<RunawayLink> {
        let next = self.desk().requests.get_mut().first().copied();
        let chain = next.into_iter().chain(self.frames.iter().rev().map(|frame| frame.request));
        let chain: Vec<_> =
            chain.take(LINKS_SEARCHED).map(|request| (request.origin.sender, request.op)).collect();
        let repeats = |link: &_| chain.iter().filter(|&other| other == link).count() > 1;
        let looped = chain.iter().any(repeats);
        let mut links = Vec::new();
        for link in chain.iter().filter(|link| !looped || repeats(link)) {
            if !links.contains(link) && links.len() < LINKS_NAMED {
                links.push(*link);
            }
        }
        let link = |(sender, op)| RunawayLink {
            sender: self.registry.sender_name(sender),
            request: self.registry.describe(op),
        };
        links.into_iter().rev().map(link).collect()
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
        let Mail { desk, lanes, .. } = self.mail();
        let queue = E::field_mut::<Lanes>(lanes).queue.get_mut();
        if queue.fresh() == 0 {
            desk.touched.get_mut().push(E::INDEX);
        }
        queue.push(event);
        let op = Op::new(Action::Event, E::INDEX);
        desk.requests.get_mut().push(Request { op, target, origin: Origin::HOST });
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
