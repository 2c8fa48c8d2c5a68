//! The scripts' step, and carrying events to them.

use super::Runtime;
use super::call::{Caller, Occasion};
use super::exposed::Exposed;
use super::fault::Fault;
use super::library::TypeRef;
use super::to_script::Wide;
use super::value::{Fields, Shape, Text};
use crate::base::entity::Entity;
use crate::engine::cascade::drain;
use crate::engine::hooks::Heard;
use crate::engine::state::State;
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

/// Runs each script's `update` as a step of its own.
pub(super) fn step(state: &mut State, salt: u64) {
    let Some(library) = Runtime::of(state).library.clone() else { return };
    let index = Exposed::of(state.registry).index;
    let mut entities = state.holders(index);
    for script in &library.behaviors {
        let Some(update) = &script.update else { continue };
        Caller::new(state, &library, script).each(update, &entities, Occasion::Update(salt));
        if !state.queue().is_empty() {
            drain(state);
            entities = state.holders(index);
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
    let (mut heard, key) = (Heard::default(), (ty, event.is_intercepted()));
    let index = Exposed::of(state.registry).index;
    let library = Runtime::of(state).library.as_ref().filter(|library| {
        target.is_none_or(|target| state.has(index, target)) && library.listeners.contains_key(&key)
    });
    let Some(library) = library.cloned() else { return heard };
    let everyone = if target.is_none() { state.holders(index) } else { Vec::new() };
    let entities = if target.is_none() { &everyone } else { target.as_slice() };
    for listener in &library.listeners[&key] {
        let caller = Caller::new(state, &library, &library.behaviors[listener.script]);
        let Heard { calls, cancelled } =
            caller.each(&listener.function, entities, Occasion::Event(event));
        heard = Heard { calls: heard.calls + calls, cancelled };
        if cancelled {
            break;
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
