//! Delivering the `Changed` of a write just before a despawn that the same write has set off.
//!
//! What a write posts is followed in the queue by its `Changed`. So while one of those posts is among a
//! despawn's ancestors, the `Changed` waits just below that ancestor's frame.

use super::cascade::Frame;
use super::despawn;
use super::registry::Registry;
use super::state::{State, unpoisoned};
use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::mail::request::{Action, Op};
use smallvec::SmallVec;

/// The frames whose requests a watched Attribute made, by its entity. A chain of deaths can be too
/// deep to search at each of them. It is brought up to date only at a despawn.
#[derive(Default)]
pub(super) struct Writes {
    /// In the order of their frames.
    all: Vec<Write>,
    /// For each entity, the last of its writes in `all`.
    last: Map<Entity, usize>,
    /// How many frames have stayed since they were looked at.
    seen: usize,
}

struct Write {
    frame: usize,
    entity: Entity,
    /// The one before it on that entity.
    earlier: Option<usize>,
}

impl Writes {
    /// Notes that a frame is about to be added to `frames` others.
    #[inline(always)]
    pub(super) fn note_push(&mut self, frames: usize) {
        self.seen = self.seen.min(frames);
    }

    fn update(&mut self, frames: &[Frame], registry: &Registry) {
        self.note_push(frames.len());
        while let Some(gone) = self.all.pop_if(|write| write.frame >= self.seen) {
            if self.last.get(&gone.entity) == Some(&self.all.len()) {
                self.take(gone.entity, gone.earlier);
            }
        }
        for (frame, Frame { header, .. }) in frames.iter().enumerate().skip(self.seen) {
            let sender = registry.entries.get(header.origin.sender as usize);
            if let Some(entity) = header.origin.entity
                && sender.is_some_and(|sender| sender.is_watched())
            {
                let earlier = self.last.insert(entity, self.all.len());
                self.all.push(Write { frame, entity, earlier });
            }
        }
        self.seen = frames.len();
    }

    /// Takes the last write of `entity` off its list, which leaves `earlier`.
    fn take(&mut self, entity: Entity, earlier: Option<usize>) {
        match earlier {
            Some(earlier) => self.last.insert(entity, earlier),
            None => self.last.remove(&entity),
        };
    }
}

/// The first request despawns `target`. Puts one `Changed` that it would cost ahead of it, and
/// returns whether there was any.
#[inline(always)]
pub(super) fn bring_forward(state: &mut State, target: Entity) -> bool {
    !state.chain.frames.is_empty()
        && state.registry.any_watched
        && state.contains(target)
        && search(state, target)
}

/// The live `target`, and all that is tied to it.
fn doomed(state: &State, target: Entity) -> SmallVec<[Entity; 4]> {
    if !state.is_hooked {
        return state.entities.hierarchy.family(target).collect();
    }
    let (mut all, mut seen, mut tied) = (SmallVec::new(), Map::default(), Vec::new());
    despawn::ties(state, target, &mut tied);
    all.push(target);
    while let Some(next) = tied.pop() {
        if !state.despawns.is_dying(next) && seen.insert(next, ()).is_none() {
            all.push(next);
            despawn::ties(state, next, &mut tied);
        }
    }
    all
}

#[inline(never)]
fn search(state: &mut State, target: Entity) -> bool {
    state.chain.writes.update(&state.chain.frames, state.registry);
    if state.chain.writes.last.is_empty() {
        return false;
    }
    let doomed = doomed(state, target);
    let (chain, queue) = (&mut state.chain, unpoisoned(state.outbox.get_mut()).queue.get_mut());
    let (writes, frames) = (&mut chain.writes, &mut chain.frames);
    while !writes.last.is_empty() {
        let Some(&at) = doomed.iter().filter_map(|it| writes.last.get(it)).max() else { break };
        let Write { frame, entity, earlier } = writes.all[at];
        writes.take(entity, earlier);

        let Frame { floor, header } = frames[frame];
        let changed = Op::new(Action::Changed, header.origin.sender);
        let after = queue.committed()[..floor].iter().enumerate().rev();
        let mut own = after.take_while(|(_, other)| other.origin == header.origin);
        let found = own.find(|(_, other)| other.op == changed).filter(|_| header.op != changed);
        if let Some((place, _)) = found {
            queue.put_change_first(place);
            frames.iter_mut().rev().take_while(|it| it.floor > place).for_each(|it| it.floor -= 1);
            return true;
        }
    }
    false
}
