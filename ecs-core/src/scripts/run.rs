//! The scripts' step, and carrying events to them.

use super::Runtime;
use super::call::{Caller, Occasion};
use super::fault::Fault;
use super::library::{Library, Script, TypeRef};
use super::parts::parts_in;
use super::value::{Fields, Shape, Text};
use super::wide::Wide;
use crate::base::entity::Entity;
use crate::base::order;
use crate::engine::cascade::drain;
use crate::engine::hooks::Heard;
use crate::engine::notices::{Happening, Notice};
use crate::engine::state::State;
use crate::topics::relations::explain;
use rhai::Dynamic;

/// An event of any type, as scripts meet it.
pub(super) trait ScriptEvent {
    /// Whether it is on its way to the interceptors, rather than to the handlers.
    fn is_intercepted(&self) -> bool;
    fn show(&self, state: &mut State, into: &mut Dynamic, wide: &mut Wide) -> Result<bool, Fault>;
    /// Replaces it with what an interceptor returned.
    fn amend(&mut self, state: &mut State, value: &Dynamic, wide: &mut Wide) -> Result<(), Fault>;
}

/// An event whose fields are a script's values.
pub(super) struct Record<'a> {
    pub(super) shape: &'a Shape,
    pub(super) fields: &'a mut Fields,
    pub(super) intercepted: bool,
}

impl ScriptEvent for Record<'_> {
    fn is_intercepted(&self) -> bool {
        self.intercepted
    }

    fn show(&self, _: &mut State, into: &mut Dynamic, _: &mut Wide) -> Result<bool, Fault> {
        *into = self.shape.open(self.fields);
        Ok(true)
    }

    fn amend(&mut self, _: &mut State, value: &Dynamic, _: &mut Wide) -> Result<(), Fault> {
        *self.fields = self.shape.close(value, self.fields)?;
        Ok(())
    }
}

/// A built-in event that is not queued.
pub(super) struct NoticeEvent(pub(super) Happening, pub(super) Notice);

impl ScriptEvent for NoticeEvent {
    fn is_intercepted(&self) -> bool {
        false
    }

    fn show(&self, _: &mut State, into: &mut Dynamic, _: &mut Wide) -> Result<bool, Fault> {
        let (Notice { source, target, reason, refusal }, mut fields) = (self.1, rhai::Map::new());
        if let Happening::Linked | Happening::Unlinked | Happening::LinkRefused = self.0 {
            fields.insert("source".into(), Dynamic::from(source));
            fields.insert("target".into(), Dynamic::from(target));
        }
        match self.0 {
            Happening::Unlinked => {
                drop(fields.insert("reason".into(), format!("{reason:?}").into()))
            }
            Happening::LinkRefused => {
                drop(fields.insert("reason".into(), format!("{:?}", explain(refusal)).into()))
            }
            _ => {}
        }
        *into = fields.into();
        Ok(true)
    }

    fn amend(&mut self, _: &mut State, _: &Dynamic, _: &mut Wide) -> Result<(), Fault> {
        Ok(())
    }
}

/// For each Behavior in running order, the entities that have it.
struct Rosters(Vec<Vec<Entity>>);

impl Rosters {
    fn of(state: &State, library: &Library) -> Self {
        let mut rosters = Self(vec![Vec::new(); library.behaviors.len()]);
        rosters.add(state, library, state.holders(Runtime::of(state).index));
        rosters
    }

    /// Enters `entities` for the scripts that they have, whether or not they are there already.
    fn add(&mut self, state: &State, library: &Library, entities: Vec<Entity>) {
        let index = Runtime::of(state).index;
        for entity in entities.into_iter().filter(|&entity| state.contains(entity)) {
            for rank in
                parts_in(state, index, entity).iter().filter_map(|it| library.rank(&it.name))
            {
                self.0[rank].push(entity);
            }
        }
    }

    /// The enabled entities of the Behavior `rank`, by slot. Some may have lost it.
    fn take(&mut self, state: &State, rank: usize) -> Vec<Entity> {
        let mut entities = std::mem::take(&mut self.0[rank]);
        entities.retain(|&entity| state.entities.is_enabled(entity));
        if !entities.is_sorted_by(|a, b| a.slot() < b.slot()) {
            order::sort_by_key(&mut entities, |entity| entity.slot());
            entities.dedup();
        }
        entities
    }
}

/// Runs each script's `update` as a step of its own.
pub(super) fn step(state: &mut State, salt: u64) {
    let Some(library) = Runtime::of(state).library.clone() else { return };
    let mut rosters = Rosters::of(state, &library);
    for (rank, script) in library.behaviors.iter().enumerate() {
        let Some(update) = &script.update else { continue };
        let entities = rosters.take(state, rank);
        if !entities.is_empty() {
            Caller::new(state, &library, script).each(update, &entities, Occasion::Update(salt));
        }
        if !state.queue().is_empty() {
            Runtime::of_mut(state).gainers = Some(Vec::new());
            drain(state);
            let gainers = Runtime::of_mut(state).gainers.take().unwrap_or_default();
            rosters.add(state, &library, gainers);
        }
    }
}

/// Gives an event to the scripts of `target`, or of every entity.
pub(super) fn deliver(
    state: &mut State,
    ty: TypeRef,
    event: &mut dyn ScriptEvent,
    target: Option<Entity>,
) -> Heard {
    let (mut heard, intercepts) = (Heard::default(), event.is_intercepted());
    let Runtime { index, library, .. } = Runtime::of(state);
    let library = library.as_ref().filter(|library| {
        target.is_none_or(|it| state.has(*index, it)) && library.heard.contains(&(ty, intercepts))
    });
    let (index, Some(library)) = (*index, library.cloned()) else { return heard };
    let mut tell = |state: &mut State, script: &Script, entities: &[Entity]| {
        let function = script.listener(ty, intercepts);
        if let Some(function) = function.filter(|_| !heard.cancelled && !entities.is_empty()) {
            let caller = Caller::new(state, &library, script);
            let Heard { calls, cancelled } =
                caller.each(function, entities, Occasion::Event(event));
            heard = Heard { calls: heard.calls + calls, cancelled };
        }
    };
    if let Some(entity) = target {
        for script in library.behaviors_of(parts_in(state, index, entity)) {
            tell(state, script, &[entity]);
        }
    } else {
        let mut rosters = Rosters::of(state, &library);
        for (rank, script) in library.behaviors.iter().enumerate() {
            let entities = rosters.take(state, rank);
            tell(state, script, &entities);
        }
    }
    heard
}

/// Delivers an event that a script declares, unless a reload has since taken it away.
pub(super) fn deliver_own(
    state: &mut State,
    name: &Text,
    fields: &mut Fields,
    target: Option<Entity>,
) -> Heard {
    let Some(library) = Runtime::of(state).library.clone() else { return Heard::default() };
    let at = library.event(name).filter(|&at| library.events[at].game == target.is_none());
    let Some(at) = at else { return Heard::default() };
    let mut event = Record { shape: &library.events[at].shape, fields, intercepted: true };
    let mut heard = deliver(state, TypeRef::Script(at), &mut event, target);
    if !heard.cancelled {
        event.intercepted = false;
        heard.calls += deliver(state, TypeRef::Script(at), &mut event, target).calls;
    }
    heard
}
