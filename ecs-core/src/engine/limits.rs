//! The limits on a chain of requests, and cutting one that passes them.

use super::cascade::{Chain, discard_first};
use super::loops::{Link, link_of};
use super::state::State;
use crate::base::dropped::Refusal;
use crate::base::error::{Runaway, RunawayLink};

/// How far back a runaway chain is searched for its loop, and how many links its error names.
const LINKS_SEARCHED: usize = 256;
const LINKS_NAMED: usize = 8;

/// How much one request from a step or from the host may set off.
///
/// A request's *descendants* are the requests made while it is carried out, theirs, and so on. Past
/// any limit the remaining descendants of that one request are dropped, everything else runs, and
/// the call returns [`Error::Runaway`](crate::Error::Runaway). The largest fan-out of one event in
/// the chain is not counted, so one game-level event can reach any number of subscribers.
///
/// Once a loop has been cut, the same loop is cut early for the rest of that call.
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

/// What the current root request has used of its limits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    requests: Spent,
    calls: Spent,
}

impl Budget {
    /// Charges for a request at `depth` that `made` others and ran `calls`. Returns the name and the
    /// value of the limit that this passes, if any.
    #[inline]
    pub(super) fn spend(
        &mut self,
        depth: u64,
        made: usize,
        calls: u64,
        limits: Limits,
    ) -> Option<(&'static str, u64)> {
        if depth > limits.depth {
            Some(("depth", limits.depth))
        } else if self.requests.add(made as u64) > limits.requests {
            Some(("requests", limits.requests))
        } else {
            (self.calls.add(calls) > limits.calls).then_some(("calls", limits.calls))
        }
    }
}

/// Charges the current root request for a descendant that `made` requests and ran `calls`.
#[inline]
pub(super) fn enforce(state: &mut State, made: usize, calls: u64) {
    let Chain { limits, frames, budget, loops, .. } = &mut state.chain;
    let passed = budget.spend(frames.len() as u64, made, calls, *limits);
    if passed.is_some() || loops.any() && loops.charge(frames, made, calls, *limits) {
        cut(state, passed);
    }
}

/// Drops the remaining descendants of the current root request, which has `passed` a limit or else is
/// in a known loop.
#[cold]
fn cut(state: &mut State, passed: Option<(&'static str, u64)>) {
    let Some(floor) = state.chain.frames.first().map(|root| root.floor) else { return };
    if state.queue().len() == floor {
        return;
    }
    let (links, repeat) = if passed.is_some() { last_links(state) } else { Default::default() };
    state.chain.loops.note_cut(&state.chain.frames, if repeat { &links } else { &[] });
    if let (None, Some((limit, value))) = (&state.chain.runaway, passed) {
        let link = |&(sender, op): &Link| RunawayLink {
            sender: state.registry.sender_name(sender),
            request: state.registry.describe(op),
        };
        let links = links.iter().take(LINKS_NAMED).rev().map(link).collect();
        let links =
            state.registry.extensions().fold(links, |links, it| it.name_links(state, links));
        state.chain.runaway = Some(Box::new(Runaway { limit, value, links, count: 0 }));
    }
    state.chain.runaway.iter_mut().for_each(|runaway| runaway.count += 1);
    while state.queue().len() > floor {
        discard_first(state, Refusal::Cut);
    }
    state.chain.frames.clear();
}

/// The last distinct links of the chain, newest first, and whether any repeat. If so, only those.
fn last_links(state: &mut State) -> (Vec<Link>, bool) {
    let next = state.queue().peek(0).copied();
    let chain = next.iter().chain(state.chain.frames.iter().rev().map(|frame| &frame.header));
    let chain: Vec<_> = chain.take(LINKS_SEARCHED).map(link_of).collect();
    let repeats = |link: &_| chain.iter().filter(|&other| other == link).count() > 1;
    let looped = chain.iter().any(repeats);
    let mut links = Vec::new();
    for link in chain.iter().filter(|link| !looped || repeats(link)) {
        if !links.contains(link) {
            links.push(*link);
        }
    }
    (links, looped)
}
