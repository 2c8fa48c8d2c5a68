//! States: prefabs and definitions that replace each other.

use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::engine::hooks::Extension;
use crate::engine::reshape::{has, is_behavior, parts_of, requires};
use crate::engine::state::State;
use crate::logic::builtin::DetachReason;
use crate::mail::terms::{Part, PartList, StateOutline, Terms};
use smallvec::SmallVec;

/// The states of one entity.
#[derive(Clone, Default)]
pub(crate) struct Current {
    /// One for each machine.
    pub(crate) states: SmallVec<[StateOutline; 1]>,
    /// The parts that states have added, and that go once nothing needs them.
    pub(crate) added: PartList,
}

impl Current {
    /// Whether a state, other than that of the machine `except`, lists or requires `part`.
    fn holds(&self, part: Part, except: Option<Part>) -> bool {
        let mut states = self.states.iter().filter(|state| Some(state.machine) != except);
        states.any(|state| state.parts.contains(&part) || state.requires.contains(&part))
    }

    /// Those of its `added` parts that the live `entity` can do without, once it has left the machine
    /// `except` and got the parts `coming`.
    fn spare(
        &self,
        state: &State,
        entity: Entity,
        except: Option<Part>,
        coming: &[Part],
    ) -> Vec<Part> {
        let is_free = |part: &Part| {
            Some(*part) != except && !self.holds(*part, except) && !coming.contains(part)
        };
        let free = self.added.iter().copied().filter(is_free);
        let mut spare: Vec<_> = free.filter(|&part| has(state, entity, part)).collect();
        if spare.iter().any(|&part| !is_behavior(state, part)) {
            let mut staying = parts_of(state, entity);
            staying.retain(|part| !spare.contains(part));
            staying.extend(coming);
            spare.retain(|&part| !staying.iter().any(|&other| requires(state, other, part)));
        }
        spare
    }

    /// Leaves out the listed types that are not `kept`. Returns whether anything is left.
    pub(crate) fn retain(&mut self, kept: &dyn Fn(u32) -> bool) -> bool {
        self.states.retain_mut(|state| state.retain(kept));
        self.added.retain(|part| part.is(kept));
        !self.is_empty()
    }

    fn is_empty(&self) -> bool {
        self.states.is_empty() && self.added.is_empty()
    }
}

/// Each entity that is in a state, or has something left from one.
#[derive(Default)]
pub(crate) struct InStates(pub(crate) Map<Entity, Current>);

impl InStates {
    pub(crate) fn of(state: &State) -> Option<&Map<Entity, Current>> {
        state.entities.extension_data.get().map(|Self(all)| all)
    }

    pub(crate) fn of_mut(state: &mut State) -> &mut Map<Entity, Current> {
        state.is_hooked = true;
        &mut state.entities.extension_data.or_default::<Self>().0
    }
}

pub(super) struct Machines;

impl Extension for Machines {
    fn begin_build(
        &self,
        state: &mut State,
        entity: Entity,
        parts: &[u32],
        terms: &Terms,
        leaving: &mut Vec<Part>,
    ) {
        if terms.states.is_empty() {
            return;
        }
        let mut current = InStates::of_mut(state).remove(&entity).unwrap_or_default();
        for entered in &terms.states {
            current.states.retain(|old| old.machine != entered.machine);
            current.states.push(entered.clone());
        }
        let listed = parts.iter().map(|&index| Part::Listed(index));
        let coming: SmallVec<[Part; 16]> = listed.chain(terms.foreign.iter().copied()).collect();
        let is_of_a_state = |part: &Part| terms.states.iter().any(|it| it.parts.contains(part));
        let spare = current.spare(state, entity, None, &coming);
        // What comes beside a state, rather than in it, is there to stay.
        let stays_added =
            |part: &Part| !spare.contains(part) && (is_of_a_state(part) || !coming.contains(part));
        current.added.retain(|part| stays_added(part) && has(state, entity, *part));
        let new = coming.iter().filter(|part| is_of_a_state(part) && !has(state, entity, **part));
        current.added.extend(new.copied());
        leaving.extend(spare);
        InStates::of_mut(state).insert(entity, current);
    }

    fn companions(&self, state: &State, entity: Entity, part: Part, leaving: &mut Vec<Part>) {
        if let Some(current) = InStates::of(state).and_then(|all| all.get(&entity))
            && current.states.iter().any(|it| it.machine == part)
        {
            leaving.extend(current.spare(state, entity, Some(part), &[]));
        }
    }

    fn departed(&self, state: &mut State, entity: Entity, part: Part, reason: DetachReason) {
        let all =
            state.entities.extension_data.get_mut().filter(|_| reason == DetachReason::Removed);
        let Some(InStates(all)) = all else { return };
        let Some(current) = all.get_mut(&entity) else { return };
        current.states.retain(|it| it.machine != part);
        current.added.retain(|added| *added != part);
        if current.is_empty() {
            all.remove(&entity);
        }
    }

    fn dismantling(&self, state: &mut State, members: &[Entity]) {
        if let Some(InStates(all)) = state.entities.extension_data.get_mut() {
            members.iter().for_each(|member| drop(all.remove(member)));
        }
    }

    fn copy_state(&self, into: &mut State, from: &State) {
        let Some(all) = InStates::of(from) else { return self.clear_state(into) };
        let into = InStates::of_mut(into);
        into.clone_from(all);
        if from.registry.any_transient {
            into.retain(|_, current| current.retain(&|index| !from.registry.is_transient(index)));
        }
    }

    fn shrink_to_fit(&self, state: &mut State) {
        if let Some(InStates(all)) = state.entities.extension_data.get_mut() {
            all.shrink_to_fit();
        }
    }

    fn weight(&self, state: &State) -> usize {
        InStates::of(state).map_or(0, |all| all.capacity() * size_of::<(Entity, Current)>())
    }

    fn clear_state(&self, state: &mut State) {
        if let Some(InStates(all)) = state.entities.extension_data.get_mut() {
            all.clear();
        }
    }
}
