//! Putting script parts on entities and taking them off, by the rules for compiled ones.

use super::call::{Caller, Occasion};
use super::exposed::Exposed;
use super::guard;
use super::library::{Function, Library, Script, Thing};
use super::run::{self, Record};
use super::stored::{Errand, Part};
use super::value::{Fields, Shape, Value};
use crate::run::deliver::Heard;
use crate::world::schema::Schema;
use crate::world::state::State;
use crate::{DetachReason, Entity, Error, Result};

pub(super) fn parts<W: Schema>(state: &State<W>, entity: Entity) -> &[Part] {
    let parts =
        state.registry.scripts.as_ref().and_then(|exposed| (exposed.parts)(state, entity.slot()));
    parts.map_or(&[], Vec::as_slice)
}

fn has<W: Schema>(state: &State<W>, entity: Entity, name: &str) -> bool {
    parts(state, entity).iter().any(|part| *part.name == *name)
}

/// Calls the handler of a built-in event whose fields are `fields`.
fn tell<W: Schema>(
    state: &mut State<W>,
    library: &Library,
    (script, function): (&Script, &Option<Function>),
    entity: Entity,
    fields: impl FnOnce() -> Fields,
) -> u64 {
    let Some(function) = function else { return 0 };
    let letter =
        &mut Record { shape: &Shape(fields()), fields: &mut Fields::new(), intercepted: false };
    Caller::new(state, library, script).each(function, &[entity], Occasion::Event(letter)).calls
}

fn tell_detached<W: Schema>(
    state: &mut State<W>,
    library: &Library,
    script: &Script,
    entity: Entity,
    reason: DetachReason,
) -> u64 {
    let fields = || vec![("reason".into(), Value::Text((*format!("{reason:?}")).into()))];
    tell(state, library, (script, &script.detached), entity, fields)
}

/// Puts `arriving` on the live `entity`, beside the parts that it has. Their fields have been
/// through their guards.
pub(super) fn merge<W: Schema>(state: &mut State<W>, entity: Entity, mut arriving: Vec<Part>) {
    let exposed = Exposed::of(state.registry);
    arriving.iter_mut().for_each(|part| part.fresh = true);
    if !state.has(exposed.index, entity) {
        return (exposed.store)(state, entity.slot(), arriving);
    }
    let library = state.scripts.library.clone().unwrap_or_default();
    let arrives = |script: &&Script| arriving.iter().any(|part| part.name == script.name);
    for script in library.behaviors.iter().filter(arrives) {
        tell_detached(state, &library, script, entity, DetachReason::Replaced);
    }
    for mut part in arriving {
        if let Some(attribute) = library.attributes.iter().find(|script| script.name == part.name) {
            let mut caller = Caller::new(state, &library, attribute);
            caller.entity = entity;
            match guard::notify(&mut caller, attribute, &part.fields) {
                Ok(()) => caller.commit(),
                Err(failure) => {
                    caller.discard(&failure);
                    continue;
                }
            }
        }
        let parts = (exposed.parts_mut)(state, entity.slot()).expect("checked above");
        match parts.binary_search_by(|other| other.name.cmp(&part.name)) {
            Ok(at) => {
                part.rolls = parts[at].rolls;
                parts[at] = part;
            }
            Err(at) => parts.insert(at, part),
        }
    }
}

/// Tells the Behaviors that have just arrived on `target`.
pub(super) fn attached<W: Schema>(state: &mut State<W>, target: Option<Entity>) -> Heard {
    let (mut heard, exposed) = (Heard::default(), Exposed::of(state.registry));
    let Some(entity) = target.filter(|&entity| state.has(exposed.index, entity)) else {
        return heard;
    };
    if let Some(library) = state.scripts.library.clone() {
        for script in library.behaviors.iter().filter(|script| script.attached.is_some()) {
            if parts(state, entity).iter().any(|part| part.fresh && part.name == script.name) {
                heard.calls +=
                    tell(state, &library, (script, &script.attached), entity, Fields::new);
            }
        }
    }
    let parts = (exposed.parts_mut)(state, entity.slot()).into_iter().flatten();
    parts.for_each(|part| part.fresh = false);
    heard
}

/// Tells all the Behaviors of `target`. Which ones are replaced only [`merge`] knows.
pub(super) fn detached<W: Schema>(
    state: &mut State<W>,
    reason: DetachReason,
    target: Option<Entity>,
) -> Heard {
    let mut heard = Heard::default();
    if let Some(entity) = target.filter(|&entity| !parts(state, entity).is_empty())
        && reason != DetachReason::Replaced
        && let Some(library) = state.scripts.library.clone()
    {
        for script in &library.behaviors {
            heard.calls += tell_detached(state, &library, script, entity, reason);
        }
    }
    heard
}

/// A script Behavior, and an Attribute that it requires and would lack.
pub(super) struct Lack {
    pub(super) behavior: String,
    pub(super) attribute: String,
    /// The type that is or holds the Attribute.
    pub(super) index: u32,
}

/// What any Behavior among `checked` would lack on `target`, or on a new entity, if it came with
/// the parts `arriving` and the compiled types that `comes` accepts.
pub(super) fn lacking<W: Schema>(
    state: &State<W>,
    target: Option<Entity>,
    checked: &[Part],
    arriving: &[Part],
    comes: &dyn Fn(u32) -> bool,
) -> Option<Lack> {
    let (exposed, library) = (Exposed::of(state.registry), state.scripts.library.as_ref()?);
    for script in checked.iter().filter_map(|part| library.script(&part.name)) {
        for entry in script.requires() {
            let (index, is_met) = match entry.thing {
                Thing::Compiled(at) => {
                    let index = exposed.data[at].index;
                    (index, comes(index) || target.is_some_and(|entity| state.has(index, entity)))
                }
                Thing::Script(_) => {
                    let is_there = target.is_some_and(|entity| has(state, entity, &entry.name));
                    (exposed.index, is_there || arriving.iter().any(|part| part.name == entry.name))
                }
            };
            if !is_met {
                return Some(Lack {
                    behavior: script.name.to_string(),
                    attribute: entry.name.to_string(),
                    index,
                });
            }
        }
    }
    None
}

/// A script Behavior of `entity` that requires an Attribute which `is_it` accepts.
fn requiring<W: Schema>(
    state: &State<W>,
    entity: Entity,
    is_it: impl Fn(&Library, Thing) -> bool,
) -> Option<String> {
    let library = state.scripts.library.as_ref()?;
    let mut present = library.behaviors.iter().filter(|script| has(state, entity, &script.name));
    let script =
        present.find(|script| script.requires().any(|entry| is_it(library, entry.thing)))?;
    Some(script.name.to_string())
}

/// A script Behavior of `entity` that requires the compiled Attribute `index`.
pub(super) fn requirer<W: Schema>(state: &State<W>, entity: Entity, index: u32) -> Option<String> {
    let data = &Exposed::of(state.registry).data;
    requiring(
        state,
        entity,
        |_, thing| matches!(thing, Thing::Compiled(at) if data[at].index == index),
    )
}

/// Takes the part `name` off the live `entity`.
pub(super) fn remove<W: Schema>(state: &mut State<W>, entity: Entity, name: &str) -> Result {
    if !has(state, entity, name) {
        return Err(Error::Absent { entity, name: name.to_owned() });
    }
    let is_it = |library: &Library, thing| matches!(thing, Thing::Script(at) if *library.attributes[at].name == *name);
    if let Some(behavior) = requiring(state, entity, is_it) {
        return Err(Error::Required { entity, behavior, attribute: name.to_owned() });
    }
    if let Some(library) = state.scripts.library.clone()
        && let Some(script) = library.script(name)
    {
        tell_detached(state, &library, script, entity, DetachReason::Removed);
    }
    let exposed = Exposed::of(state.registry);
    let parts = (exposed.parts_mut)(state, entity.slot()).expect("checked above");
    parts.retain(|part| *part.name != *name);
    if parts.is_empty() {
        state.discard(exposed.index, entity.slot());
    }
    Ok(())
}

pub(super) fn run_errand<W: Schema>(
    state: &mut State<W>,
    errand: &mut Errand,
    target: Option<Entity>,
) -> Heard {
    let Some(entity) = target else { return Heard::default() };
    match errand {
        Errand::Event(name, fields) => return run::deliver_own(state, name, fields, target),
        Errand::Insert(name, fields) => {
            merge(state, entity, vec![Part::new(name.clone(), std::mem::take(fields))]);
            attached(state, target);
        }
        Errand::Remove(name, sender) => {
            if let Err(Error::Required { behavior, attribute, .. }) = remove(state, entity, name) {
                state.scripts.log.refuse(sender, behavior, attribute);
            }
        }
    }
    Heard::default()
}
