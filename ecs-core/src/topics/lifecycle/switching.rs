//! Which entities are switched off, and what follows for their descendants and timers.

use crate::base::dropped::Refusal;
use crate::base::entity::Entity;
use crate::engine::hooks::Extension;
use crate::engine::notices::{Happening, announce};
use crate::engine::state::State;
use crate::mail::request::{Request, Task};
use crate::storage::slot_set::SlotSet;

/// The entities that have been switched off themselves.
#[derive(Default)]
struct Switches(SlotSet);

fn switches(state: &State) -> Option<&SlotSet> {
    state.entities.extension_data.get().map(|Switches(set)| set)
}

fn switches_mut(state: &mut State) -> &mut SlotSet {
    &mut state.entities.extension_data.or_default::<Switches>().0
}

/// Those entities, in slot order.
pub(crate) fn switched_off(state: &State) -> Vec<Entity> {
    let slots = switches(state).map_or_else(Vec::new, SlotSet::slots);
    slots.into_iter().map(|slot| state.entities.slots.entity(slot)).collect()
}

/// Whether the live `entity` is one of those.
pub(crate) fn is_switched_off(state: &State, entity: Entity) -> bool {
    switches(state).is_some_and(|set| set.has(entity.slot()))
}

/// Sets the switch of the live `entity`.
pub(crate) fn switch(state: &mut State, entity: Entity, is_on: bool) {
    state.is_hooked |= !is_on;
    if switches_mut(state).set(entity.slot(), !is_on) {
        follow(state, entity);
    }
}

/// Switches the live `entity` off in a world that is being loaded, whose timers know of it.
pub(crate) fn restore(state: &mut State, entity: Entity) {
    state.is_hooked = true;
    switches_mut(state).set(entity.slot(), true);
    spread(state, entity);
}

/// Brings `root` and its descendants into line with its switch and its parent, and tells them.
fn follow(state: &mut State, root: Entity) {
    let (changed, time) = (spread(state, root), state.entities.clock.time);
    let is_off = state.entities.off.has(root.slot());
    for &entity in &changed {
        if is_off {
            state.timers.stop_all(entity, time)
        } else {
            state.timers.resume_all(entity, time)
        }
    }
    let happening = if is_off { Happening::SwitchedOff } else { Happening::SwitchedOn };
    changed.into_iter().for_each(|entity| announce(state, happening, None, entity));
}

/// Marks `root` and its descendants as off or on. Returns those that have changed, parents first.
pub(crate) fn spread(state: &mut State, root: Entity) -> Vec<Entity> {
    let entities = &mut state.entities;
    let own = entities.extension_data.get::<Switches>();
    let is_switched_off = |entity: Entity| own.is_some_and(|own| own.0.has(entity.slot()));
    let parent = entities.hierarchy.parent(root);
    let is_off = is_switched_off(root) || parent.is_some_and(|it| entities.off.has(it.slot()));
    let (mut changed, mut next) = (Vec::new(), Some(root));
    while let Some(entity) = next {
        let stays_off = !is_off && is_switched_off(entity);
        if !stays_off && entities.off.set(entity.slot(), is_off) {
            changed.push(entity);
            next = entities.hierarchy.next_in_family(root, entity);
        } else {
            next = entities.hierarchy.next_beside(root, entity);
        }
    }
    changed
}

pub(in crate::topics) struct Switching;

impl Extension for Switching {
    fn carry_out(&self, state: &mut State, request: &Request) -> Option<Result<(), Refusal>> {
        let Task::Switch(is_on) = request.task else { return None };
        switch(state, request.target?, is_on);
        Some(Ok(()))
    }

    fn copy_state(&self, into: &mut State, from: &State) {
        match switches(from) {
            Some(from) => switches_mut(into).copy(from),
            None => self.clear_state(into),
        }
        into.entities.off.copy(&from.entities.off);
    }

    fn clear_state(&self, state: &mut State) {
        state.entities.off.clear();
        if let Some(Switches(set)) = state.entities.extension_data.get_mut() {
            set.clear();
        }
    }

    fn reparented(&self, state: &mut State, entity: Entity) {
        if !state.entities.off.is_empty() {
            follow(state, entity);
        }
    }

    fn dismantling(&self, state: &mut State, members: &[Entity]) {
        for member in members {
            if state.entities.off.set(member.slot(), false) {
                switches_mut(state).set(member.slot(), false);
            }
        }
    }
}
