//! Putting script parts on entities and taking them off, by the rules for compiled ones.

use super::call::{Caller, Occasion};
use super::exposed::Exposed;
use super::library::{Function, Library, Script, TypeRef};
use super::log::Failure;
use super::run::{self, Record};
use super::stored::{Carrier, ScriptPart, ScriptTask};
use super::value::{Fields, Shape, Value};
use super::{Runtime, guard};
use crate::base::entity::Entity;
use crate::base::error::{Error, Result};
use crate::base::hash::name_key;
use crate::engine::hooks::Heard;
use crate::engine::reshape;
use crate::engine::state::State;
use crate::logic::builtin::DetachReason;
use crate::mail::terms::Part;
use crate::storage::column::Column;

/// The parts of the live `entity`, in a world with scripts or without.
pub(super) fn parts(state: &State, entity: Entity) -> &[ScriptPart] {
    let runtime = state.entities.extension_data.get::<Runtime>();
    runtime.map_or(&[], |runtime| parts_in(state, runtime.index, entity))
}

/// The same, given the index of the carrier.
#[inline]
pub(super) fn parts_in(state: &State, carrier: u32, entity: Entity) -> &[ScriptPart] {
    let carrier = state.columns[carrier as usize].typed::<Carrier>().get(entity.slot());
    carrier.map_or(&[], |carrier| &carrier.parts)
}

pub(super) fn parts_mut(state: &mut State, entity: Entity) -> Option<&mut Vec<ScriptPart>> {
    let index = Runtime::of(state).index;
    let column: &mut Column<Carrier> = state.columns[index as usize].typed_mut();
    Some(&mut column.get_mut(entity.slot())?.parts)
}

pub(super) fn has(state: &State, entity: Entity, name: &str) -> bool {
    parts(state, entity).iter().any(|part| *part.name == *name)
}

/// Calls the handler of a built-in event whose fields are `fields`.
fn tell(
    state: &mut State,
    library: &Library,
    (script, function): (&Script, &Option<Function>),
    entity: Entity,
    fields: impl FnOnce() -> Fields,
) {
    let Some(function) = function else { return };
    let event =
        &mut Record { shape: &Shape(fields()), fields: &mut Fields::new(), intercepted: false };
    Caller::new(state, library, script).each(function, &[entity], Occasion::Event(event));
}

fn tell_detached(
    state: &mut State,
    library: &Library,
    script: &Script,
    entity: Entity,
    reason: DetachReason,
) {
    let fields = || vec![("reason".into(), Value::Text((*format!("{reason:?}")).into()))];
    tell(state, library, (script, &script.detached), entity, fields);
}

/// Puts `arriving` on the live `entity`, beside the parts that it has. Their fields have been
/// through their guards. Returns the failure of a `notify`, whose part has kept its value.
pub(super) fn merge(
    state: &mut State,
    entity: Entity,
    mut arriving: Vec<ScriptPart>,
) -> Option<Failure> {
    let exposed = Exposed::of(state.registry);
    arriving.iter_mut().for_each(|part| part.fresh = true);
    Runtime::of_mut(state).gainers.iter_mut().for_each(|gainers| gainers.push(entity));
    if !state.has(exposed.index, entity) {
        let (index, slot, slots) = (exposed.index, entity.slot(), &mut state.entities.slots);
        let column = state.columns[index as usize].typed_mut();
        column.insert(slot, Carrier::new(arriving), || slots.note_type(slot, index));
        return None;
    }
    let library = Runtime::of(state).library.clone().unwrap_or_default();
    for script in library.behaviors_of(&arriving) {
        tell_detached(state, &library, script, entity, DetachReason::Replaced);
        if has(state, entity, &script.name) {
            reshape::departed(state, entity, Part::Foreign(script.key), DetachReason::Replaced);
        }
    }
    let mut failed = None;
    for mut part in arriving {
        if let Some(attribute) = library.attribute(&part.name) {
            let mut caller = Caller::new(state, &library, attribute);
            caller.entity = entity;
            match guard::notify(&mut caller, attribute, &part.fields) {
                Ok(()) => caller.commit(),
                Err(failure) => {
                    caller.discard(&failure);
                    failed = Some(failure);
                    continue;
                }
            }
        }
        let parts = parts_mut(state, entity).expect("checked above");
        match parts.binary_search_by(|other| other.name.cmp(&part.name)) {
            Ok(at) => {
                part.rolls = parts[at].rolls;
                parts[at] = part;
            }
            Err(at) => parts.insert(at, part),
        }
    }
    failed
}

/// Tells the Behaviors that have just arrived on `entity`.
pub(super) fn attached(state: &mut State, entity: Entity) {
    if parts(state, entity).is_empty() {
        return;
    }
    if let Some(library) = Runtime::of(state).library.clone() {
        for script in library.behaviors_of(parts(state, entity)) {
            if parts(state, entity).iter().any(|part| part.fresh && part.name == script.name) {
                tell(state, &library, (script, &script.attached), entity, Fields::new);
            }
        }
    }
    parts_mut(state, entity).into_iter().flatten().for_each(|part| part.fresh = false);
}

/// Tells all the Behaviors of `entity`. Which ones are replaced only [`merge`] knows.
pub(super) fn detached(state: &mut State, reason: DetachReason, entity: Entity) {
    if reason != DetachReason::Replaced
        && !parts(state, entity).is_empty()
        && let Some(library) = Runtime::of(state).library.clone()
    {
        for script in library.behaviors_of(parts(state, entity)) {
            tell_detached(state, &library, script, entity, reason);
        }
    }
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
pub(super) fn lacking(
    state: &State,
    target: Option<Entity>,
    checked: &[ScriptPart],
    arriving: &[ScriptPart],
    comes: &dyn Fn(u32) -> bool,
) -> Option<Lack> {
    let (exposed, library) = (Exposed::of(state.registry), Runtime::of(state).library.as_ref()?);
    for script in checked.iter().filter_map(|part| library.script(&part.name)) {
        for entry in script.requires() {
            let (index, is_met) = match entry.ty {
                TypeRef::Compiled(at) => {
                    let index = exposed.data[at].index;
                    (index, comes(index) || target.is_some_and(|entity| state.has(index, entity)))
                }
                TypeRef::Script(_) => {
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
fn requiring(
    state: &State,
    entity: Entity,
    is_it: impl Fn(&Library, TypeRef) -> bool,
) -> Option<String> {
    let library = Runtime::of(state).library.as_ref()?;
    let mut present = library.behaviors_of(parts(state, entity)).into_iter();
    let script = present.find(|script| script.requires().any(|entry| is_it(library, entry.ty)))?;
    Some(script.name.to_string())
}

/// A script Behavior of `entity` that requires the compiled Attribute `index`.
pub(super) fn requirer(state: &State, entity: Entity, index: u32) -> Option<String> {
    let data = &Exposed::of(state.registry).data;
    requiring(state, entity, |_, ty| matches!(ty, TypeRef::Compiled(at) if data[at].index == index))
}

/// Takes the part `name` off the live `entity`.
pub(super) fn remove(state: &mut State, entity: Entity, name: &str) -> Result {
    if !has(state, entity, name) {
        return Err(Error::Absent { entity, name: name.to_owned() });
    }
    let part = Part::Foreign(name_key(name));
    reshape::remove_companions(state, entity, part);
    let is_it = |library: &Library, ty| matches!(ty, TypeRef::Script(at) if *library.attributes[at].name == *name);
    if let Some(behavior) = requiring(state, entity, is_it) {
        return Err(Error::Required { entity, behavior, attribute: name.to_owned() });
    }
    detach(state, entity, name_key(name));
    reshape::departed(state, entity, part, DetachReason::Removed);
    discard(state, entity, name_key(name));
    Ok(())
}

/// Tells the part `key` of the live `entity`, if it is a Behavior, that it is being removed.
pub(super) fn detach(state: &mut State, entity: Entity, key: u64) {
    if let Some(library) = Runtime::of(state).library.clone()
        && let Some(&rank) = library.ranks.get(&key)
    {
        tell_detached(state, &library, &library.behaviors[rank], entity, DetachReason::Removed);
    }
}

/// Takes the part `key` off the live `entity`, with no more ado.
pub(super) fn discard(state: &mut State, entity: Entity, key: u64) {
    let index = Exposed::of(state.registry).index;
    let Some(parts) = parts_mut(state, entity) else { return };
    parts.retain(|part| name_key(&part.name) != key);
    if parts.is_empty() {
        state.columns[index as usize].discard(entity.slot());
    }
}

pub(super) fn carry_out(state: &mut State, task: &mut ScriptTask, target: Option<Entity>) -> Heard {
    let Some(entity) = target else { return Heard::default() };
    match task {
        ScriptTask::Event(name, fields) => return run::deliver_own(state, name, fields, target),
        ScriptTask::Insert(name, fields) => {
            merge(state, entity, vec![ScriptPart::new(name.clone(), std::mem::take(fields))]);
            attached(state, entity);
        }
        ScriptTask::Remove(name, sender) => {
            if let Err(Error::Required { behavior, attribute, .. }) = remove(state, entity, name) {
                Runtime::of_mut(state).log.refuse(sender, behavior, attribute);
            }
        }
    }
    Heard::default()
}
