//! The switches, states and special timers of a save.

use super::{Builder, MAX_COUNT, Result};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::engine::reshape::has;
use crate::mail::request::Task;
use crate::mail::terms::{self, PartList, StateOutline};
use crate::mail::timers::{EXACT, Repeat};
use crate::save::error::SaveError;
use crate::save::topics::{Details, InState, Part, Period, Topics};
use crate::topics::lifecycle::switching;
use crate::topics::states::{Current, InStates};
use crate::topics::timers::binding::{self, Bindings};

impl Builder {
    /// What the save's `parts` have become. Those that the game no longer has are left out.
    fn parts(&self, parts: &[Part]) -> PartList {
        let mut found = PartList::new();
        for part in parts {
            match part {
                Part::Script(key) => found.push(terms::Part::Foreign(*key)),
                Part::Type(name) => {
                    let kept = self.resolve(name).map(|it| it.kept).unwrap_or_default();
                    let is_part =
                        |&index: &u32| self.state.registry.entry(index).sort.is_component();
                    found.extend(kept.into_iter().filter(is_part).map(terms::Part::Listed));
                }
            }
        }
        found
    }

    fn part(&self, part: &Part) -> Option<terms::Part> {
        self.parts(std::slice::from_ref(part)).first().copied()
    }

    fn states(&self, states: &[InState]) -> Vec<StateOutline> {
        let is_attribute = |part: &terms::Part| {
            part.is(&|it| self.state.registry.entry(it).sort == Sort::Attribute)
        };
        let outline = |InState { machine, parts, requires }: &_| {
            let (parts, requires) = (self.parts(parts), self.parts(requires));
            Some(StateOutline {
                machine: self.part(machine).filter(is_attribute)?,
                parts,
                requires,
            })
        };
        states.iter().filter_map(outline).collect()
    }

    fn time(&self, time: f64) -> Result<f64> {
        if !(time.is_sign_positive() && time <= self.state.entities.clock.time) {
            refuse!("the save has a timer with the time {time}, which has not been");
        }
        Ok(time)
    }

    /// The start and the period.
    fn period(&self, Period { start, seconds }: Period) -> Result<(f64, f32)> {
        self.time(if start.is_finite() && start < 0.0 { 0.0 } else { start })?;
        Ok((start, seconds.unwrap_or(f32::INFINITY).max(0.0)))
    }

    fn living(&self, entity: Entity, what: &str) -> Result<Entity> {
        if !self.state.contains(entity) {
            refuse!("the save has {what} for entity {entity}, which is not alive");
        }
        Ok(entity)
    }

    /// Gives the waiting requests their details, and keeps the rest for later.
    pub(in crate::save) fn add_topics(&mut self, mut topics: Topics) -> Result {
        let mut requests = std::mem::take(&mut self.pending.requests);
        for (number, details) in std::mem::take(&mut topics.requests) {
            let Ok(at) = requests.binary_search_by_key(&number, |it| it.0) else {
                refuse!("the save has details of its request {number}, which it lacks");
            };
            match (&mut requests[at].1.task, details) {
                (
                    Task::Spawn(_, terms) | Task::Apply(_, terms),
                    Details::Build { states, scripts, family },
                ) => {
                    (terms.states, terms.foreign, terms.family) =
                        (self.states(&states), self.parts(&scripts).to_vec(), family);
                }
                (Task::Repeat { start, period, .. }, Details::Repeat(saved)) => {
                    (*start, *period) = self.period(saved)?
                }
                (
                    Task::Bind { owner, departures, .. },
                    Details::Bind { owner: saved, departures: count },
                ) => {
                    (*owner, *departures) = (self.part(&saved).unwrap_or(*owner), count);
                }
                _ => refuse!("the save's request {number} has the details of another sort"),
            }
        }
        self.pending.requests = requests;
        if self.topics.replace(topics).is_some() {
            refuse!("the save has its topics twice");
        }
        Ok(())
    }

    /// Runs once the world has its values and its timers.
    pub(super) fn restore_topics(&mut self) -> Result {
        let Some(topics) = self.topics.take() else { return Ok(()) };
        let Topics { off, states, repeats, ranks, stopped, bound, departed, requests: _, roots: _ } =
            topics;
        for entity in off {
            let entity = self.living(entity, "a switch")?;
            switching::restore(&mut self.state, entity);
        }
        for (entity, states, added) in states {
            let (entity, mut states) = (self.living(entity, "a state")?, self.states(&states));
            states.retain(|state| has(&self.state, entity, state.machine));
            let current = Current { states: states.into(), added: self.parts(&added) };
            InStates::of_mut(&mut self.state).insert(entity, current);
        }
        // A timer is not running if its event has been dropped by a migration.
        for (timer, period, fired) in repeats {
            let ((start, period), is_running) =
                (self.period(period)?, self.state.timers.is_running(timer));
            let repeat = Repeat { start, period, fired: fired.min(EXACT) };
            if is_running && !binding::repeat(&mut self.state, timer, repeat) {
                refuse!("the save has a repeating timer whose event is no longer `Clone`");
            }
        }
        self.state.timers.apply_ranks(&ranks.into_iter().collect());
        for (timer, since) in stopped {
            let since = self.time(since)?;
            self.state.timers.stop(timer, since);
        }
        for (entity, owner, timer) in bound {
            match (self.living(entity, "a timer")?, self.part(&owner)) {
                (entity, Some(owner)) => {
                    Bindings::of_mut(&mut self.state).add(entity, owner, timer)
                }
                (_, None) => self.state.timers.cancel(timer),
            }
        }
        self.state.timers.forget_cancelled();
        for (entity, part, at) in departed {
            let (Some(part), at) = (self.part(&part), at.min(MAX_COUNT)) else { continue };
            let bindings = Bindings::of_mut(&mut self.state);
            bindings.departed.insert((entity, part), at);
            bindings.departures = bindings.departures.max(at);
        }
        Ok(())
    }
}
