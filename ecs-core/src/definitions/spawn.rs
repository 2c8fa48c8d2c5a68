//! Building entities from plans, at once.

use super::error::SpawnError;
use super::family;
use super::foreign::script_compiler;
use super::library::{LoadedLibrary, Plan};
use super::lineage::{Lineage, adopt};
use crate::base::entity::Entity;
use crate::engine::build;
use crate::engine::deliver::notify_attached;
use crate::engine::reshape::reparented;
use crate::engine::schema::{Schema, TypedState};
use crate::engine::state::State;
use crate::mail::request::Parts;
use crate::mail::terms::Terms;
use crate::storage::values::Values;
use crate::world::bundle::Bundle;
use crate::world::spawn::{PutFirst, Store, indices, terms};

/// Puts `plan` and `overrides`, all or nothing, on the live `target` or on a new entity. The error
/// is boxed so that the result stays in registers.
#[inline]
pub(super) fn build_plan<W: Schema, B: Bundle<W>>(
    world: &mut TypedState<W>,
    plan: &Plan,
    target: Option<Entity>,
    mut overrides: B,
) -> Result<Entity, Box<SpawnError>> {
    let (state, given) = (&mut world.state, indices(&mut overrides));
    // The usual spawn needs no checks and no queue, which makes it about three times as fast.
    if B::PLAIN
        && target.is_none()
        && let Some(entity) = start_plain(state, plan, &given)
    {
        overrides.unpack(&mut Store::<W, true>::new(world, entity.slot()));
        if plan.attributes != plan.parts.len() {
            finish_plain(&mut world.state, plan, entity);
        }
        return Ok(entity);
    }
    check_plan(state, plan, target, &given)?;
    let own = terms(&mut overrides, state.registry);
    let joined = (!own.is_empty()).then(|| Terms {
        states: [&plan.terms.states[..], &own.states].concat(),
        ..plan.terms.clone()
    });
    overrides.unpack(&mut PutFirst(state.queue()));
    let entity = target.unwrap_or_else(|| build::create_entity(state, plan.kind));
    assemble(
        state,
        entity,
        plan,
        &given,
        plan.lineage(target),
        joined.as_ref().unwrap_or(&plan.terms),
    );
    Ok(entity)
}

/// Spawns `plan` with overrides whose types are known by their indices, all or nothing.
pub(super) fn spawn_with(
    state: &mut State,
    plan: &Plan,
    mut overrides: Vec<(u32, Values)>,
) -> Result<Entity, SpawnError> {
    let given: Parts = overrides.iter().map(|it| it.0).collect();
    check_plan(state, plan, None, &given)?;
    for (index, value) in &mut overrides {
        state.queue().first_values(*index).take_last(value);
    }
    let entity = build::create_entity(state, plan.kind);
    assemble(state, entity, plan, &given, plan.lineage(None), &plan.terms);
    Ok(entity)
}

/// A new entity with the Attributes of `plan` that are not `given`, if that makes it whole and it has
/// no children.
#[inline]
fn start_plain(state: &mut State, plan: &Plan, given: &[u32]) -> Option<Entity> {
    let is_plain = plan.children.is_empty() && plan.terms.is_empty() && !state.registry.any_added;
    if !is_plain || plan.requires.iter().any(|index| !given.contains(index)) {
        return None;
    }
    let entity = build::create_entity(state, plan.kind);
    for part in &plan.parts[..plan.attributes] {
        if given.iter().all(|&index| index != part.index) {
            part.put_new(state, entity);
        }
    }
    Some(entity)
}

fn finish_plain(state: &mut State, plan: &Plan, entity: Entity) {
    let behaviors = &plan.parts[plan.attributes..];
    behaviors.iter().for_each(|part| part.put_new(state, entity));
    if plan.hears_attached {
        behaviors.iter().for_each(|part| notify_attached(state, part.index, entity));
    }
}

fn check_plan(
    state: &State,
    plan: &Plan,
    target: Option<Entity>,
    given: &[u32],
) -> Result<(), SpawnError> {
    let registry = state.registry;
    let own = plan.requires.iter().map(|index| (plan.definition.name(), index));
    let others = given.iter().map(|&index| registry.entry(index));
    let others = others.flat_map(|entry| entry.requires.iter().map(|index| (entry.name, index)));
    for (name, &index) in own.chain(others) {
        let has = target.is_some_and(|entity| state.has(index, entity));
        if !has && !given.contains(&index) && plan.part(index).is_none() {
            let attribute = registry.name(index);
            return Err(SpawnError::Missing { name: name.to_owned(), attribute });
        }
    }
    script_compiler(registry).map_or(Ok(()), |it| it.check_plan(state, plan, target, given))
}

pub(super) fn spawn_child(state: &mut State, plan: &Plan, parent: Entity) {
    let child = family::made_for(state, plan).unwrap_or_else(|| {
        let child = build::create_entity(state, plan.kind);
        state.entities.hierarchy.link(child, parent);
        child
    });
    assemble(state, child, plan, &[], Some(Lineage::spawned(plan.key)), &plan.terms);
    reparented(state, child);
}

/// Builds `plan` on the live `entity`. The values of the types `given` are the first of their types.
fn assemble(
    state: &mut State,
    entity: Entity,
    plan: &Plan,
    given: &[u32],
    mut lineage: Option<Lineage>,
    terms: &Terms,
) {
    let with_kin = plan.kin.parts.iter().filter(|index| !given.contains(index));
    for part in with_kin.filter_map(|&index| plan.part(index)) {
        state.queue().first_values(part.index).push_clone(part.value());
    }
    // Those of a whole family are filled in when its build begins.
    if terms.family.is_none() && !plan.kin.parts.is_empty() {
        family::fill_in(state, plan, &plan.kin.parts);
    }
    let own = plan.parts.iter().map(|part| part.index).filter(|index| !given.contains(index));
    let marked = lineage.is_some().then_some(LoadedLibrary::of(&state.entities).lineage);
    let mut parts: Parts = own.chain(given.iter().copied()).chain(marked).collect();
    build::build_with(state, entity, &mut parts, terms, |state, index| {
        if given.contains(&index) || plan.kin.parts.contains(&index) {
            build::place(state, index, entity);
        } else if let Some(part) = plan.part(index) {
            part.put(state, entity);
        } else if let Some(lineage) = lineage.take() {
            adopt(state, entity, lineage);
        }
    });
}

impl Plan {
    /// What has to be noted when this definition is applied to `target`, or spawned.
    pub(super) fn lineage(&self, target: Option<Entity>) -> Option<Lineage> {
        match target {
            Some(_) => Some(Lineage::applied(self.key)),
            None => (!self.children.is_empty()).then(|| Lineage::spawned(self.key)),
        }
    }
}
