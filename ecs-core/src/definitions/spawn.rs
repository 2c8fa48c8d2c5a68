//! Building entities from plans, at once.

use super::SpawnError;
use super::library::Plan;
use super::lineage::Lineage;
use crate::Entity;
use crate::run::cascade::Parts;
use crate::world::bundle::{Bundle, Inspect, Sink};
use crate::world::schema::{Lanes, Listed, Schema};
use crate::world::state::State;

/// Calls a closure with the index of each part of a bundle.
struct Indices<F>(F);

impl<W: Schema, F: FnMut(u32)> Inspect<W> for Indices<F> {
    #[inline(always)]
    fn part<T: Listed<W>>(&mut self, _: &mut T) {
        self.0(T::INDEX);
    }
}

#[inline(always)]
fn holds<W: Schema>(bundle: &mut impl Bundle<W>, wanted: u32) -> bool {
    let mut found = false;
    bundle.inspect(&mut Indices(|index| found |= index == wanted));
    found
}

/// Puts each part of a bundle on an entity.
struct Put<'a, W: Schema>(&'a mut State<W>, Entity);

impl<W: Schema> Sink<W> for Put<'_, W> {
    #[inline(always)]
    fn part<T: Listed<W>>(&mut self, value: T) {
        self.0.put(self.1, value);
    }
}

/// Puts each part of a bundle first in its lane.
struct PutFirst<'a, W: Schema>(&'a mut W::Fields<Lanes>);

impl<W: Schema> Sink<W> for PutFirst<'_, W> {
    fn part<T: Listed<W>>(&mut self, value: T) {
        T::field_mut::<Lanes>(self.0).queue.get_mut().push_first(value);
    }
}

impl<W: Schema> State<W> {
    #[inline(always)]
    pub(crate) fn spawn_plan<B: Bundle<W>>(
        &mut self,
        plan: &Plan<W>,
        mut overrides: B,
    ) -> Result<Entity, SpawnError> {
        let is_whole = plan.requires.iter().all(|&index| holds(&mut overrides, index));
        if !(B::PLAIN && is_whole && plan.children.is_empty()) {
            return self.build_plan(plan, None, overrides);
        }
        let entity = self.bear(plan.kind);
        let (attributes, behaviors) = plan.parts.split_at(plan.attributes);
        for filled in attributes {
            if !holds(&mut overrides, filled.index) {
                filled.part.put_new(self, entity);
            }
        }
        overrides.unpack(&mut Put(self, entity));
        behaviors.iter().for_each(|filled| filled.part.put_new(self, entity));
        if plan.greets {
            behaviors.iter().for_each(|filled| self.tell_attached(filled.index, entity));
        }
        Ok(entity)
    }

    /// Puts `plan` and `overrides`, all or nothing, on the live `target` or on a new entity.
    #[inline(never)]
    pub(crate) fn build_plan(
        &mut self,
        plan: &Plan<W>,
        target: Option<Entity>,
        mut overrides: impl Bundle<W>,
    ) -> Result<Entity, SpawnError> {
        let mut given = Parts::new();
        overrides.inspect(&mut Indices(|index| given.push(index)));
        self.check_plan(plan, target, &given)?;
        overrides.unpack(&mut PutFirst::<W>(&mut self.mail().lanes));
        let entity = target.unwrap_or_else(|| self.bear(plan.kind));
        self.assemble(entity, plan, &given, plan.lineage(target));
        Ok(entity)
    }

    fn check_plan(
        &self,
        plan: &Plan<W>,
        target: Option<Entity>,
        given: &[u32],
    ) -> Result<(), SpawnError> {
        let registry = self.registry;
        let own = plan.requires.iter().map(|index| (plan.definition.name(), index));
        let others = given.iter().map(|&index| registry.entry(index));
        let others =
            others.flat_map(|entry| entry.requires.iter().map(|index| (entry.name, index)));
        for (name, &index) in own.chain(others) {
            let has = target.is_some_and(|entity| self.has(index, entity));
            if !has && !given.contains(&index) && plan.part(index).is_none() {
                return Err(SpawnError::Missing {
                    name: name.to_owned(),
                    attribute: registry.name(index),
                });
            }
        }
        #[cfg(feature = "scripts")]
        self.check_planned_scripts(plan, target, given)?;
        Ok(())
    }

    pub(crate) fn spawn_child(&mut self, plan: &Plan<W>, parent: Entity) {
        let child = self.bear(plan.kind);
        self.scene.hierarchy.link(child, parent);
        self.assemble(child, plan, &[], Some(Lineage::spawned(plan.key)));
    }

    /// Builds `plan` on the live `entity`. The values of the types `given` are first in their lanes.
    fn assemble(
        &mut self,
        entity: Entity,
        plan: &Plan<W>,
        given: &[u32],
        mut lineage: Option<Lineage>,
    ) {
        let registry = self.registry;
        let lineages = registry.definitions.lineages();
        let own =
            plan.parts.iter().map(|filled| filled.index).filter(|index| !given.contains(index));
        let marked = lineage.is_some().then_some(lineages.index);
        let mut parts: Parts = own.chain(given.iter().copied()).chain(marked).collect();
        self.build_with(entity, &mut parts, |state, index| {
            if given.contains(&index) {
                (registry.entry(index).place)(state, entity);
            } else if let Some(filled) = plan.part(index) {
                filled.part.put(state, entity);
            } else if let Some(lineage) = lineage.take() {
                (lineages.adopt)(state, entity, lineage);
            }
        });
    }
}

impl<W: Schema> Plan<W> {
    /// What has to be noted when this definition is applied to `target`, or spawned.
    pub(crate) fn lineage(&self, target: Option<Entity>) -> Option<Lineage> {
        match target {
            Some(_) => Some(Lineage::applied(self.key)),
            None => (!self.children.is_empty()).then(|| Lineage::spawned(self.key)),
        }
    }
}
