//! What the rest of the crate asks about scripts. In a world without them, each answer is one test
//! of a field, and all that lies behind the table is left out of the program.

use super::carrier::Carrier;
use super::exposed::Exposed;
use crate::Entity;
use crate::definitions::SpawnError;
use crate::definitions::library::{Plan, Plans};
use crate::definitions::part::Tuned;
use crate::run::dropped::Unmet;
use crate::world::schema::Schema;
use crate::world::state::State;

impl<W: Schema> State<W> {
    /// The scripts' table, if `index` is the type that holds their parts.
    #[inline]
    fn scripts_at(&self, index: u32) -> Option<&'static Exposed<W>> {
        self.registry.scripts.as_ref().filter(|exposed| exposed.index == index)
    }

    /// Whether `index` holds script parts. Those of several definitions add up, so a reload cannot
    /// treat them as one value.
    pub(crate) fn holds_scripts(&self, index: u32) -> bool {
        self.scripts_at(index).is_some()
    }

    /// Whether the Behavior in `unmet`, which `entity` has, stands for scripts that can do without
    /// the Attribute.
    pub(crate) fn scripts_spare(&self, unmet: Unmet, entity: Entity) -> bool {
        self.holds_scripts(unmet.behavior) && self.script_requiring(unmet, entity).is_none()
    }

    /// The script that the Behavior in `unmet` stands for on `entity`.
    pub(crate) fn script_requiring(&self, unmet: Unmet, entity: Entity) -> Option<String> {
        (self.scripts_at(unmet.behavior)?.requirer)(self, entity, unmet.attribute)
    }

    /// Checks the script Behaviors among `parts`, whose values are first in their lanes.
    #[inline]
    pub(crate) fn check_staged_scripts(
        &mut self,
        entity: Entity,
        parts: &[u32],
    ) -> Result<(), Unmet> {
        let exposed = self.registry.scripts.as_ref();
        let Some(exposed) = exposed.filter(|exposed| parts.contains(&exposed.index)) else {
            return Ok(());
        };
        let staged = (exposed.staged)(self);
        let target = self.scene.slots.contains(entity).then_some(entity);
        match (exposed.lacking)(self, target, &staged, &staged, &|index| parts.contains(&index)) {
            Some(lack) => Err(Unmet { behavior: exposed.index, attribute: lack.index }),
            None => Ok(()),
        }
    }

    /// Checks the script Behaviors of `plan`, which comes with the types `given`.
    pub(crate) fn check_planned_scripts(
        &self,
        plan: &Plan<W>,
        target: Option<Entity>,
        given: &[u32],
    ) -> Result<(), SpawnError> {
        let Some(exposed) = &self.registry.scripts else { return Ok(()) };
        let parts = Carrier::parts_of(plan, exposed.index);
        let comes = |index| given.contains(&index) || plan.part(index).is_some();
        match (exposed.lacking)(self, target, parts, parts, &comes) {
            Some(lack) => {
                Err(SpawnError::Missing { name: lack.behavior, attribute: lack.attribute })
            }
            None => Ok(()),
        }
    }

    /// The first thing that an edit does to the scripts of an entity that was spawned from `old`.
    pub(crate) fn shed_scripts(&mut self, entity: Entity, old: &Plan<W>, new: &Plan<W>) -> Tuned {
        self.registry
            .scripts
            .as_ref()
            .map_or(Tuned::Untouched, |exposed| (exposed.shed)(self, entity, old, new))
    }

    /// The last thing that it does to those of one whose definition has the key `spawned`.
    pub(crate) fn retune_scripts(
        &mut self,
        entity: Entity,
        spawned: u64,
        old: &Plans<W>,
        new: &Plans<W>,
    ) -> Tuned {
        let Some(exposed) = &self.registry.scripts else { return Tuned::Untouched };
        let mut result = Tuned::Untouched;
        let applied = self.lineage(entity).map_or_else(Vec::new, |lineage| lineage.applied.clone());
        for key in [spawned].into_iter().chain(applied) {
            let (Some(old), Some(new)) = (old.get(&key), new.get(&key)) else { continue };
            if let (Some(old), Some(new)) = (old.part(exposed.index), new.part(exposed.index)) {
                result = result.max(new.part.retune(&*old.part, self, entity));
            }
            if key == spawned {
                result = result.max((exposed.grow)(self, entity, old, new));
            }
        }
        result
    }
}
