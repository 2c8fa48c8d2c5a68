//! The scripts' step, and carrying events to them.

use super::call::{Caller, Occasion};
use super::exposed::Exposed;
use super::fault::Fault;
use super::lend::Wide;
use super::library::Thing;
use super::value::{Fields, Shape, Text};
use crate::Entity;
use crate::run::deliver::Heard;
use crate::world::schema::Schema;
use crate::world::state::State;
use rhai::Dynamic;

/// An event of any type, as scripts meet it.
pub(super) trait Letter {
    /// Whether it is on its way to the interceptors, rather than to the handlers.
    fn is_intercepted(&self) -> bool;
    fn show(&self, into: &mut Dynamic, wide: &mut Wide) -> Result<bool, Fault>;
    /// Replaces it with what an interceptor returned.
    fn amend(&mut self, value: &Dynamic, wide: &mut Wide) -> Result<(), Fault>;
}

/// An event whose fields are a script's values.
pub(super) struct Record<'a> {
    pub(super) shape: &'a Shape,
    pub(super) fields: &'a mut Fields,
    pub(super) intercepted: bool,
}

impl Letter for Record<'_> {
    fn is_intercepted(&self) -> bool {
        self.intercepted
    }

    fn show(&self, into: &mut Dynamic, _: &mut Wide) -> Result<bool, Fault> {
        *into = self.shape.open(self.fields);
        Ok(true)
    }

    fn amend(&mut self, value: &Dynamic, _: &mut Wide) -> Result<(), Fault> {
        *self.fields = self.shape.close(value, self.fields)?;
        Ok(())
    }
}

/// The entities that have the type `index`, in the order of every pass.
pub(super) fn holders<W: Schema>(state: &State<W>, index: u32) -> Vec<Entity> {
    let presence = state.presence(index);
    let mut entities = Vec::with_capacity(presence.len());
    entities.extend(presence.slots().map(|slot| state.scene.slots.entity(slot)));
    entities
}

/// Runs each script's `update` as a step of its own.
pub(super) fn step<W: Schema>(state: &mut State<W>, salt: u64) {
    let Some(library) = state.scripts.library.clone() else { return };
    let index = Exposed::of(state.registry).index;
    let mut entities = holders(state, index);
    for script in &library.behaviors {
        let Some(update) = &script.update else { continue };
        Caller::new(state, &library, script).each(update, &entities, Occasion::Update(salt));
        if !state.desk().requests.get_mut().is_empty() {
            state.drain();
            entities = holders(state, index);
        }
    }
}

/// Gives an event to the scripts of `target`, or of every entity.
pub(super) fn deliver<W: Schema>(
    state: &mut State<W>,
    event: Thing,
    letter: &mut dyn Letter,
    target: Option<Entity>,
) -> Heard {
    let (mut heard, key) = (Heard::default(), (event, letter.is_intercepted()));
    let index = Exposed::of(state.registry).index;
    let library = state.scripts.library.as_ref().filter(|library| {
        target.is_none_or(|target| state.has(index, target)) && library.listeners.contains_key(&key)
    });
    let Some(library) = library.cloned() else { return heard };
    let everyone = if target.is_none() { holders(state, index) } else { Vec::new() };
    let entities = if target.is_none() { &everyone } else { target.as_slice() };
    for listener in &library.listeners[&key] {
        let caller = Caller::new(state, &library, &library.behaviors[listener.script]);
        let Heard { calls, cancelled } =
            caller.each(&listener.function, entities, Occasion::Event(letter));
        heard = Heard { calls: heard.calls + calls, cancelled };
        if cancelled {
            break;
        }
    }
    heard
}

/// Delivers an event that a script declares, unless a reload has since taken it away.
pub(super) fn deliver_own<W: Schema>(
    state: &mut State<W>,
    name: &Text,
    fields: &mut Fields,
    target: Option<Entity>,
) -> Heard {
    let Some(library) = state.scripts.library.clone() else { return Heard::default() };
    let at = library.event(name).filter(|&at| library.events[at].game == target.is_none());
    let Some(at) = at else { return Heard::default() };
    let mut letter = Record { shape: &library.events[at].shape, fields, intercepted: true };
    let mut heard = deliver(state, Thing::Script(at), &mut letter, target);
    if !heard.cancelled {
        letter.intercepted = false;
        heard.calls += deliver(state, Thing::Script(at), &mut letter, target).calls;
    }
    heard
}
