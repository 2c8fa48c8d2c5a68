//! Cutting a loop early, once one like it has been cut in the same call.
//!
//! A loop is known by its *links*: who made which request. A later chain is held to lower limits only
//! for the turns that it takes on those links, so another long chain still finishes. If the first loop
//! came back to an entity, a later one has to as well, so a long line of like entities finishes too.
//! And until a second entity has looped, the fault is taken to be that of the first.

use super::cascade::Frame;
use super::limits::{Budget, Limits};
use crate::base::entity::Entity;
use crate::mail::queue::RequestQueue;
use crate::mail::request::{Header, Op};

/// After `n` cuts, the limits of a known loop are divided by `SHRINK * n * n`. All later loops together
/// then cost a fifth of one, plus `FEWEST_TURNS` each.
const SHRINK: u64 = 8;
const FEWEST_TURNS: u64 = 32;

/// A chain that has taken this many turns is charged for all that it sets off from there.
const CHARGED_FROM: u64 = 3;

const ENTITIES_KEPT: usize = 32;

/// A sender and a request.
pub(super) type Link = (u32, Op);

pub(super) fn link_of(header: &Header) -> Link {
    (header.origin.sender, RequestQueue::without_recipe(header.op))
}

/// The loops that have been cut in this call.
#[derive(Default)]
pub(super) struct Loops {
    /// Each with whether its loop came back to an entity.
    links: Vec<(Link, bool)>,
    /// The last entities of the first loop.
    first_entities: Vec<Option<Entity>>,
    cuts: u64,
    /// Whether a loop has been cut that did not pass those.
    is_widespread: bool,
    /// For each frame of the chain.
    laps: Vec<Laps>,
    /// What the chain has been charged.
    budget: Budget,
}

/// What a request and its ancestors have done on the known links.
#[derive(Clone, Copy, Default)]
struct Laps {
    turns: u64,
    /// The turn whose number was the last power of two. Meeting it again proves a cycle.
    mark: Option<(Link, Option<Entity>)>,
    is_looping: bool,
    /// Whether it is taken for the same loop even before that is widespread.
    is_suspect: bool,
}

impl Loops {
    #[inline(always)]
    pub(super) fn any(&self) -> bool {
        !self.links.is_empty()
    }

    /// Notes that the chain of `frames`, has been cut. `repeated` are the links of a new loop in it.
    pub(super) fn note_cut(&mut self, frames: &[Frame], repeated: &[Link]) {
        self.cuts += 1;
        if self.any() {
            self.is_widespread |= !self.laps.last().is_some_and(|laps| laps.is_suspect);
        } else {
            let last = frames.iter().rev().take(ENTITIES_KEPT).map(|frame| frame.header.target);
            self.first_entities = last.collect();
            self.first_entities.dedup();
        }
        for &link in repeated {
            let turns = frames.iter().rev().filter(|frame| link_of(&frame.header) == link);
            let mut targets = turns.map(|frame| frame.header.target);
            let comes_back = targets.next().is_some_and(|last| targets.any(|it| it == last));
            self.links.retain(|known| known.0 != link);
            self.links.push((link, comes_back));
        }
    }

    /// Charges a request that `made` others and ran `calls`. If it made any, it is the last of
    /// `frames`. Returns whether its chain has passed the lower limits.
    #[cold]
    pub(super) fn charge(
        &mut self,
        frames: &[Frame],
        made: usize,
        calls: u64,
        limits: Limits,
    ) -> bool {
        self.laps.truncate(frames.len() - usize::from(made != 0));
        if self.laps.is_empty() {
            self.budget = Budget::default();
        }
        let mut laps = self.laps.last().copied().unwrap_or_default();
        if let Some(Frame { header, .. }) = frames.last().filter(|_| made != 0) {
            if let Some(&(link, comes_back)) = self.links.iter().find(|it| it.0 == link_of(header))
            {
                let turn = Some((link, header.target));
                laps.is_looping |= !comes_back || laps.mark == turn;
                laps.is_suspect |= !comes_back
                    || !self.is_widespread && self.first_entities.contains(&header.target);
                laps.turns += 1;
                if laps.turns.is_power_of_two() {
                    laps.mark = turn;
                }
            }
            self.laps.push(laps);
        }
        if !laps.is_looping || !(laps.is_suspect || self.is_widespread) || laps.turns < CHARGED_FROM
        {
            return false;
        }
        let divisor = self.cuts.saturating_mul(self.cuts).saturating_mul(SHRINK);
        let lower = |limit: u64, least: u64| (limit / divisor).max(least);
        let limits = Limits {
            depth: lower(limits.depth, FEWEST_TURNS),
            requests: lower(limits.requests, FEWEST_TURNS * FEWEST_TURNS),
            calls: lower(limits.calls, FEWEST_TURNS * FEWEST_TURNS),
        };
        self.budget.spend(laps.turns, made, calls, limits).is_some()
    }

    pub(super) fn clear(&mut self) {
        self.links.clear();
        (self.cuts, self.is_widespread) = (0, false);
    }
}
