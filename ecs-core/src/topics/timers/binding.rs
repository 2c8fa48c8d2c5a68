//! Carrying out what is asked of timers, and ending them with their targets and Behaviors.

use crate::base::dropped::Refusal;
use crate::base::entity::Entity;
use crate::base::hash::Map;
use crate::engine::hooks::Extension;
use crate::engine::reshape::{has, is_behavior};
use crate::engine::state::State;
use crate::logic::builtin::DetachReason;
use crate::mail::request::{Header, Request, Task};
use crate::mail::terms::Part;
use crate::mail::timers::{Repeat, Timer};
use crate::storage::entities::Entities;
use smallvec::SmallVec;

#[derive(Default)]
pub(crate) struct Bindings {
    /// For each entity, the timers of its Behaviors. Some may have ended.
    pub(crate) bound: Map<Entity, SmallVec<[(Part, Timer); 1]>>,
    /// The entities whose lists are due to lose those.
    untidy: Vec<Entity>,
    /// The parts that have left while binds were waiting, each with its number among those departures.
    /// A bind that was asked for earlier is by a value that is gone.
    pub(crate) departed: Map<(Entity, Part), u64>,
    pub(crate) departures: u64,
}

impl Bindings {
    pub(crate) fn of(entities: &Entities) -> Option<&Self> {
        entities.extension_data.get()
    }

    pub(crate) fn of_mut(state: &mut State) -> &mut Self {
        state.is_hooked = true;
        state.entities.extension_data.or_default()
    }

    pub(crate) fn add(&mut self, entity: Entity, owner: Part, timer: Timer) {
        let list = self.bound.entry(entity).or_default();
        list.push((owner, timer));
        if list.len() >= 4 && list.len().is_power_of_two() {
            self.untidy.push(entity);
        }
    }
}

/// The task that binds `timer` to the Behavior `owner`, as it is now, of the entity that asks.
pub(crate) fn task(entities: &Entities, timer: Timer, owner: Part) -> Task {
    Task::Bind { timer, owner, departures: Bindings::of(entities).map_or(0, |it| it.departures) }
}

/// Makes `timer` repeat, and returns whether it can: it is running, and its event is `Clone`.
pub(crate) fn repeat(state: &mut State, timer: Timer, repeat: Repeat) -> bool {
    let can_clone = |it: &Header| state.registry.entry(it.op.subject()).value_type().can_clone();
    let Some(header) = state.timers.header(timer).filter(can_clone) else { return false };
    state.is_hooked |= header.target.is_some();
    state.timers.repeat(timer, repeat);
    true
}

pub(in crate::topics) struct Timing;

impl Extension for Timing {
    fn carry_out(&self, state: &mut State, request: &Request) -> Option<Result<(), Refusal>> {
        match request.task {
            Task::Repeat { timer, start, period } => {
                repeat(state, timer, Repeat { start, period, fired: 0 });
            }
            Task::Bind { timer, owner, departures } => {
                let entity = request.origin.entity.unwrap_or(Entity::DEAD);
                let is_there = state.contains(entity) && has(state, entity, owner);
                let bindings = Bindings::of_mut(state);
                if is_there
                    && bindings.departed.get(&(entity, owner)).is_none_or(|&at| at <= departures)
                {
                    bindings.add(entity, owner, timer);
                } else {
                    state.timers.cancel(timer);
                }
            }
            _ => return None,
        }
        Some(Ok(()))
    }

    fn shrink_to_fit(&self, state: &mut State) {
        if let Some(Bindings { bound, .. }) = state.entities.extension_data.get_mut() {
            bound.shrink_to_fit();
        }
    }

    fn copy_state(&self, into: &mut State, from: &State) {
        let Some(Bindings { bound, untidy, departed, departures }) = Bindings::of(&from.entities)
        else {
            return self.clear_state(into);
        };
        let (registry, into) = (from.registry, Bindings::of_mut(into));
        into.bound.clone_from(bound);
        into.untidy.clone_from(untidy);
        into.departed.clone_from(departed);
        into.departures = *departures;
        if registry.any_transient {
            let kept = |index| !registry.is_transient(index);
            into.bound.values_mut().for_each(|list| list.retain(|bound| bound.0.is(&kept)));
        }
    }

    fn clear_state(&self, state: &mut State) {
        if let Some(bindings) = state.entities.extension_data.get_mut::<Bindings>() {
            *bindings = Bindings::default();
        }
    }

    fn settle(&self, state: &mut State) {
        let Some(bindings) = state.entities.extension_data.get_mut::<Bindings>() else { return };
        bindings.departed.clear();
        bindings.departures = 0;
        for entity in bindings.untidy.drain(..) {
            if let Some(list) = bindings.bound.get_mut(&entity) {
                list.retain(|bound| state.timers.is_running(bound.1));
            }
        }
    }

    fn departed(&self, state: &mut State, entity: Entity, part: Part, _: DetachReason) {
        if !is_behavior(state, part) {
            return;
        } else if state.despawns.is_hosts || state.queue().has_binds() {
            let bindings = Bindings::of_mut(state);
            bindings.departures += 1;
            bindings.departed.insert((entity, part), bindings.departures);
        }
        let bindings = state.entities.extension_data.get_mut::<Bindings>();
        let Some(list) = bindings.and_then(|it| it.bound.get_mut(&entity)) else { return };
        let ended = list.iter().filter(|bound| bound.0 == part).map(|bound| bound.1);
        let ended: SmallVec<[Timer; 4]> = ended.collect();
        list.retain(|bound| bound.0 != part);
        ended.into_iter().for_each(|timer| state.timers.cancel(timer));
    }

    fn dismantling(&self, state: &mut State, members: &[Entity]) {
        for &member in members {
            let bindings = state.entities.extension_data.get_mut::<Bindings>();
            for (_, timer) in bindings.and_then(|it| it.bound.remove(&member)).unwrap_or_default() {
                state.timers.cancel(timer);
            }
            state.timers.lose_target(member, state.entities.clock.time);
        }
    }
}
