//! The script parts of one definition, and what an edit of it does to living entities.

use super::exposed::Exposed;
use super::library::Script;
use super::stored::Part;
use super::value::{self, Fields};
use super::{guard, parts};
use crate::Entity;
use crate::definitions::library::Plan;
use crate::definitions::part::{self, Tuned};
use crate::run::mail::Mail;
use crate::world::schema::Schema;
use crate::world::state::State;
use std::any::Any;

/// In the order of their names.
pub(super) struct Carrier(pub(super) Vec<Part>);

impl Carrier {
    fn parts<W: Schema>(part: &dyn part::Part<W>) -> &[Part] {
        &(part as &dyn Any).downcast_ref::<Self>().expect("parts with one index have one type").0
    }

    pub(super) fn parts_of<W: Schema>(plan: &Plan<W>, index: u32) -> &[Part] {
        plan.part(index).map_or(&[], |filled| Self::parts(&*filled.part))
    }
}

impl<W: Schema> part::Part<W> for Carrier {
    fn put(&self, state: &mut State<W>, entity: Entity) {
        parts::merge(state, entity, self.0.clone());
    }

    fn stage(&self, mail: &Mail<W>) {
        (Exposed::of(W::__registry()).stage)(mail, self.0.clone());
    }

    fn same(&self, old: &dyn part::Part<W>) -> bool {
        let old = Self::parts(old).iter().map(|part| (&part.name, &part.fields));
        old.eq(self.0.iter().map(|part| (&part.name, &part.fields)))
    }

    fn retune(&self, old: &dyn part::Part<W>, state: &mut State<W>, entity: Entity) -> Tuned {
        let library = state.scripts.library.clone().unwrap_or_default();
        let mut result = Tuned::Untouched;
        for new in &self.0 {
            let live = find(parts::parts(state, entity), new);
            if let (Some(old), Some(live), Some(script)) =
                (find(Self::parts(old), new), live, library.script(&new.name))
                && let Some(fields) = follow(script, &old.fields, &new.fields, &live.fields)
            {
                result = result.max(overwrite(state, entity, script, fields));
            }
        }
        result
    }
}

fn find<'a>(parts: &'a [Part], like: &Part) -> Option<&'a Part> {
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

fn overwrite<W: Schema>(
    state: &mut State<W>,
    entity: Entity,
    script: &Script,
    fields: Fields,
) -> Tuned {
    if script.is_behavior {
        let parts =
            (Exposed::of(state.registry).parts_mut)(state, entity.slot()).into_iter().flatten();
        parts
            .filter(|part| part.name == script.name)
            .for_each(|part| part.fields.clone_from(&fields));
        return Tuned::Updated;
    }
    let Ok(fields) = guard::constrain(script, fields) else { return Tuned::Refused };
    parts::merge(state, entity, vec![Part::new(script.name.clone(), fields)]);
    parts::attached(state, Some(entity));
    Tuned::Updated
}

/// Takes off `entity` the parts that its definition no longer has, Behaviors first.
pub(super) fn shed<W: Schema>(
    state: &mut State<W>,
    entity: Entity,
    old: &Plan<W>,
    new: &Plan<W>,
) -> Tuned {
    let (index, library) =
        (Exposed::of(state.registry).index, state.scripts.library.clone().unwrap_or_default());
    let is_gone = |part: &&Part| {
        find(Carrier::parts_of(new, index), part).is_none()
            && find(parts::parts(state, entity), part).is_some()
    };
    let mut gone: Vec<_> = Carrier::parts_of(old, index).iter().filter(is_gone).collect();
    gone.sort_by_key(|part| library.script(&part.name).is_some_and(|script| !script.is_behavior));
    let remove = |part: &Part| {
        parts::remove(state, entity, &part.name).map_or(Tuned::Refused, |()| Tuned::Updated)
    };
    gone.into_iter().map(remove).max().unwrap_or(Tuned::Untouched)
}

/// Gives `entity` the parts that its definition has gained: the Behaviors only if it has what they
/// require.
pub(super) fn grow<W: Schema>(
    state: &mut State<W>,
    entity: Entity,
    old: &Plan<W>,
    new: &Plan<W>,
) -> Tuned {
    let index = Exposed::of(state.registry).index;
    let is_new = |part: &&Part| {
        find(Carrier::parts_of(old, index), part).is_none()
            && find(parts::parts(state, entity), part).is_none()
    };
    let wanted: Vec<_> = Carrier::parts_of(new, index).iter().filter(is_new).cloned().collect();
    let is_whole = |part: &&Part| {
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
        parts::attached(state, Some(entity));
    }
    result
}
