//! What the library keeps about switches, states and special timers, as plain data that goes by names.
//!
//! It stands among the types of a save, and only if the world has any of it. The names of these
//! fields and variants are part of the format.

use super::ledger::{Name, Names, is_saved};
use crate::base::entity::Entity;
use crate::base::order;
use crate::engine::state::State;
use crate::mail::queue::RequestQueue;
use crate::mail::request::Task;
use crate::mail::terms::{self, StateOutline};
use crate::mail::timers::{Running, Timer};
use crate::topics::lifecycle::switching::switched_off;
use crate::topics::states::InStates;
use crate::topics::timers::binding::Bindings;
use serde::{Deserialize, Serialize};

/// What it is called among the types. No type can have this name.
pub(super) const NAME: &str = "ecs_core::topics";

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Topics {
    /// The entities that have been switched off themselves.
    pub(super) off: Vec<Entity>,
    /// Each entity with its states, and the parts that states have added.
    pub(super) states: Vec<(Entity, Vec<InState>, Vec<Part>)>,
    /// Each timer that repeats, with how often it has fired.
    pub(super) repeats: Vec<(Timer, Period, u64)>,
    /// Each timer that was set after some that repeat, with how many those are.
    pub(super) ranks: Vec<(Timer, u64)>,
    /// Each timer that stands still, with the time since when.
    pub(super) stopped: Vec<(Timer, f64)>,
    pub(super) bound: Vec<(Entity, Part, Timer)>,
    /// Each Behavior that has left while binds were waiting, with its number among those.
    pub(super) departed: Vec<(Entity, Part, u64)>,
    /// What the waiting requests, which are numbered from 1, have besides.
    pub(super) requests: Vec<(u64, Details)>,
    /// Only in an export: the entities that have no parent, in the order given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) roots: Option<Vec<Entity>>,
}

#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Type(Name),
    /// The hash of its name.
    Script(u64),
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct InState {
    pub(super) machine: Part,
    pub(super) parts: Vec<Part>,
    pub(super) requires: Vec<Part>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Period {
    pub(super) start: f64,
    /// `None` if it is endless, which JSON could not tell.
    pub(super) seconds: Option<f32>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Details {
    Build { states: Vec<InState>, scripts: Vec<Part>, family: Option<u64> },
    Repeat(Period),
    Bind { owner: Part, departures: u64 },
}

impl Period {
    fn of(start: f64, seconds: f32) -> Self {
        Self { start, seconds: Some(seconds).filter(|seconds| seconds.is_finite()) }
    }
}

impl Names {
    fn part(self, part: terms::Part) -> Option<Part> {
        match part {
            terms::Part::Listed(index) if self.0.is_transient(index) => None,
            terms::Part::Listed(index) => Some(Part::Type(self.of(index))),
            terms::Part::Foreign(key) => Some(Part::Script(key)),
        }
    }

    fn parts(self, parts: &[terms::Part]) -> Vec<Part> {
        let mut parts: Vec<_> = parts.iter().filter_map(|&part| self.part(part)).collect();
        order::sort(&mut parts);
        parts
    }

    fn states(self, states: &[StateOutline]) -> Vec<InState> {
        let named = |StateOutline { machine, parts, requires }: &_| {
            let (parts, requires) = (self.parts(parts), self.parts(requires));
            Some(InState { machine: self.part(*machine)?, parts, requires })
        };
        let mut states: Vec<_> = states.iter().filter_map(named).collect();
        order::sort_by(&mut states, |a, b| a.machine.cmp(&b.machine));
        states
    }

    fn details(self, task: Task) -> Option<Details> {
        match task {
            Task::Spawn(_, terms) | Task::Apply(_, terms) => {
                let (states, family) = (self.states(&terms.states), terms.family);
                let scripts = self.parts(&terms.foreign);
                (!states.is_empty() || family.is_some()).then_some(Details::Build {
                    states,
                    scripts,
                    family,
                })
            }
            Task::Repeat { start, period, .. } => Some(Details::Repeat(Period::of(start, period))),
            Task::Bind { owner, departures, .. } => {
                Some(Details::Bind { owner: self.part(owner)?, departures })
            }
            _ => None,
        }
    }
}

impl Topics {
    /// Those of `state`, unless it has none. `running` are its timers, in their order.
    pub(super) fn of(
        state: &State,
        queue: &RequestQueue,
        running: &[(Timer, f64, Running)],
        names: Names,
    ) -> Option<Self> {
        let (timers, mut topics) = (&state.timers, Self::default());
        if !queue.is_empty() {
            let saved = queue.iter().filter(|request| is_saved(state.registry, request));
            let details =
                (1..).zip(saved).filter_map(|(at, it)| Some((at, names.details(it.task)?)));
            topics.requests.extend(details);
        }
        if timers.any_special() {
            for &(timer, ..) in running {
                let repeat = timers.repeat_of(timer);
                topics
                    .repeats
                    .extend(repeat.map(|it| (timer, Period::of(it.start, it.period), it.fired)));
                topics.stopped.extend(timers.stopped_since(timer).map(|since| (timer, since)));
            }
            topics.ranks = timers.ranks(running);
        }
        if state.is_hooked {
            topics.off = switched_off(state);
            topics.add_states(state, names);
            topics.add_bindings(state, names);
        }
        let Self { off, states, repeats, ranks: _, stopped, bound, departed, requests, roots: _ } =
            &topics;
        let counts = [
            off.len(),
            states.len(),
            repeats.len(),
            stopped.len(),
            bound.len(),
            departed.len(),
            requests.len(),
        ];
        (counts != [0; 7]).then_some(topics)
    }

    fn add_states(&mut self, state: &State, names: Names) {
        for (&entity, current) in InStates::of(state).into_iter().flatten() {
            let (states, added) = (names.states(&current.states), names.parts(&current.added));
            if states.len() + added.len() != 0 {
                self.states.push((entity, states, added));
            }
        }
        order::sort_by_key(&mut self.states, |it| it.0);
    }

    fn add_bindings(&mut self, state: &State, names: Names) {
        let Some(bindings) = Bindings::of(&state.entities) else { return };
        let is_kept = |timer| {
            state.timers.header(timer).is_some_and(|it| !names.0.is_transient(it.op.subject()))
        };
        for (&entity, list) in &bindings.bound {
            let running = list.iter().filter(|bound| is_kept(bound.1));
            self.bound.extend(
                running.filter_map(|&(owner, timer)| Some((entity, names.part(owner)?, timer))),
            );
        }
        let departed = bindings.departed.iter();
        self.departed.extend(
            departed.filter_map(|(&(entity, part), &at)| Some((entity, names.part(part)?, at))),
        );
        order::sort(&mut self.bound);
        order::sort(&mut self.departed);
    }
}
