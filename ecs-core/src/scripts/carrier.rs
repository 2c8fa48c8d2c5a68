//! The script parts of one definition, and what an edit of it does to living entities.

use super::exposed::Exposed;
use super::library::Script;
use super::parts::{self, parts_mut};
use super::stored::{Carrier, ScriptPart};
use super::value::{self, Fields};
use super::{Runtime, guard};
use crate::base::entity::Entity;
use crate::base::hash::name_key;
use crate::base::order;
use crate::definitions::library::Plan;
use crate::definitions::part::Tuned;
use crate::engine::state::State;
use crate::mail::terms::Part;

/// The script parts of `plan`, in the order of their names. `carrier` is the index of their type.
pub(super) fn parts_of(plan: &Plan, carrier: u32) -> &[ScriptPart] {
    plan.part(carrier).map_or(&[], |part| &part.value().get::<Carrier>().parts)
}

/// Brings the parts that `entity` has from their values in `old` to those in `new`.
pub(super) fn retune(state: &mut State, entity: Entity, old: &Plan, new: &Plan) -> Tuned {
    let (index, library) = (Runtime::of(state).index, Runtime::of(state).library.clone());
    let (library, mut result) = (library.unwrap_or_default(), Tuned::Untouched);
    for new in parts_of(new, index) {
        let live = find(parts::parts(state, entity), new);
        if let (Some(old), Some(live), Some(script)) =
            (find(parts_of(old, index), new), live, library.script(&new.name))
            && let Some(fields) = follow(script, &old.fields, &new.fields, &live.fields)
        {
            result = result.max(overwrite(state, entity, script, fields));
        }
    }
    result
}

fn find<'a>(parts: &'a [ScriptPart], like: &ScriptPart) -> Option<&'a ScriptPart> {
    parts.iter().find(|part| part.name == like.name)
}

/// `live` with each field that differs between `old` and `new`, where it still has the old value.
/// `None` if there is no such field.
fn follow(script: &Script, old: &Fields, new: &Fields, live: &Fields) -> Option<Fields> {
    let (shape, mut tuned) = (&script.shape, None);
    for (at, (name, _)) in shape.0.iter().enumerate() {
        let (before, after) = (shape.get(at, old), shape.get(at, new));
        if before != after && before == shape.get(at, live) {
            let fields = tuned.get_or_insert_with(|| live.clone());
            match new.iter().any(|field| field.0 == *name) {
                true => value::set(fields, name, after.clone()),
                false => fields.retain(|field| field.0 != *name),
            }
        }
    }
    tuned
}

fn overwrite(state: &mut State, entity: Entity, script: &Script, fields: Fields) -> Tuned {
    if script.is_behavior {
        let parts = parts_mut(state, entity).into_iter().flatten();
        parts
            .filter(|part| part.name == script.name)
            .for_each(|part| part.fields.clone_from(&fields));
        return Tuned::Updated;
    }
    let Ok(fields) = guard::constrain(script, fields) else { return Tuned::Refused };
    parts::merge(state, entity, vec![ScriptPart::new(script.name.clone(), fields)]);
    parts::attached(state, entity);
    Tuned::Updated
}

/// Takes off `entity` the parts that its definition no longer has, Behaviors first.
pub(super) fn shed(state: &mut State, entity: Entity, old: &Plan, new: &Plan) -> Tuned {
    let (index, library) =
        (Exposed::of(state.registry).index, Runtime::of(state).library.clone().unwrap_or_default());
    let is_gone = |part: &&ScriptPart| {
        find(parts_of(new, index), part).is_none()
            && !old.has_in_state(Part::Foreign(name_key(&part.name)))
            && find(parts::parts(state, entity), part).is_some()
    };
    let mut gone: Vec<_> = parts_of(old, index).iter().filter(is_gone).collect();
    order::sort_by_key(&mut gone, |part| {
        library.script(&part.name).is_some_and(|script| !script.is_behavior)
    });
    let remove = |part: &ScriptPart| {
        parts::remove(state, entity, &part.name).map_or(Tuned::Refused, |()| Tuned::Updated)
    };
    gone.into_iter().map(remove).max().unwrap_or(Tuned::Untouched)
}

/// Gives `entity` the parts that its definition has gained: the Behaviors only if it has what they
/// require.
pub(super) fn grow(state: &mut State, entity: Entity, old: &Plan, new: &Plan) -> Tuned {
    let index = Exposed::of(state.registry).index;
    let is_new = |part: &&ScriptPart| {
        find(parts_of(old, index), part).is_none()
            && !new.has_in_state(Part::Foreign(name_key(&part.name)))
            && find(parts::parts(state, entity), part).is_none()
    };
    let wanted: Vec<_> = parts_of(new, index).iter().filter(is_new).cloned().collect();
    let is_whole = |part: &&ScriptPart| {
        parts::lacking(state, Some(entity), &[(*part).clone()], &wanted, &|_| false).is_none()
    };
    let added: Vec<_> = wanted.iter().filter(is_whole).cloned().collect();
    let result = match added.len() {
        count if count < wanted.len() => Tuned::Refused,
        0 => Tuned::Untouched,
        _ => Tuned::Updated,
    };
    if !added.is_empty() {
        parts::merge(state, entity, added);
        parts::attached(state, entity);
    }
    result
}
