//! What the engine and definition files ask about scripts.

use super::exposed::Exposed;
use super::library::TypeRef;
use super::stored::{Carrier, ScriptGameEvent, ScriptRequest, ScriptTask};
use super::value::data_of;
use super::{Runtime, by_name, carrier, files, loaded, parts};
use crate::base::data::Data;
use crate::base::dropped::{Dropped, Unmet};
use crate::base::entity::Entity;
use crate::base::error::RunawayLink;
use crate::base::facts::Sort;
use crate::base::hash::name_key;
use crate::definitions::SpawnError;
use crate::definitions::foreign::{Foreign, ScriptCompiler};
use crate::definitions::library::{Plan, Plans};
use crate::definitions::part::Tuned;
use crate::engine::hooks::{Description, Extension, ForeignParts, Requirer};
use crate::engine::registry::Registry;
use crate::engine::state::State;
use crate::mail::terms::Part;
use crate::storage::type_map::TypeMap;
use crate::storage::value::ValueRef;
use ecs_format::file::File;
use ecs_format::problem::Problems;
use std::sync::Arc;

impl Extension for Exposed {
    fn start(&self, data: &mut TypeMap) {
        data.add(Runtime::new(self.index));
    }

    fn share_content(&self, into: &mut TypeMap, from: &TypeMap) {
        if let Some((into, from)) = into.get_mut::<Runtime>().zip(from.get()) {
            into.follow(from);
        }
    }

    fn requirer(&self, state: &State, entity: Entity, attribute: u32) -> Option<Requirer> {
        let name = parts::requirer(state, entity, attribute)?;
        Some(Requirer { index: self.index, name: name.into() })
    }

    fn checks_builds(&self) -> bool {
        true
    }

    fn check_build(&self, state: &mut State, on: Entity, types: &[u32]) -> Result<(), Unmet> {
        if !types.contains(&self.index) {
            return Ok(());
        }
        let staged = state.queue().first_values(self.index).last(1).get::<Carrier>().parts.clone();
        let target = state.contains(on).then_some(on);
        match parts::lacking(state, target, &staged, &staged, &|index| types.contains(&index)) {
            Some(lack) => Err(Unmet { behavior: self.index, attribute: lack.index }),
            None => Ok(()),
        }
    }

    fn admit_loaded(&self, state: &mut State) -> Result<(), String> {
        loaded::admit(state, self.index)
    }

    fn name_links(&self, state: &State, links: Vec<RunawayLink>) -> Vec<RunawayLink> {
        Runtime::of(state).log.name(links)
    }

    fn dropped(&self, state: &State) -> Vec<Dropped> {
        Runtime::of(state).log.dropped().collect()
    }

    fn clear_dropped(&self, state: &mut State) {
        Runtime::of_mut(state).log.clear_dropped();
    }

    fn describe(&self, state: &State, entity: Entity, description: &mut Description) {
        let library = Runtime::of(state).library.as_ref();
        description.carriers.push(self.index);
        description.parts.extend(parts::parts_in(state, self.index, entity).iter().map(|part| {
            let script = library.and_then(|library| library.script(&part.name));
            let fields = data_of(script.map(|script| &script.shape), &part.fields);
            (part.name.to_string(), script.is_none_or(|script| script.is_behavior), fields)
        }));
    }

    fn describe_event(&self, state: &State, event: ValueRef<'_>) -> Option<(String, Data)> {
        let (name, fields) = match (event.try_get(), event.try_get()) {
            (Some(ScriptRequest(ScriptTask::Event(name, fields))), _)
            | (_, Some(ScriptGameEvent(name, fields))) => (name, fields),
            (Some(ScriptRequest(ScriptTask::Insert(name, fields))), _) => {
                return Some((format!("insert {name}"), data_of(None, fields)));
            }
            (Some(ScriptRequest(ScriptTask::Remove(name, _))), _) => {
                return Some((format!("remove {name}"), Data::Null));
            }
            _ => return None,
        };
        let library = Runtime::of(state).library.as_ref();
        let shape = library.and_then(|library| Some(&library.events[library.event(name)?].shape));
        Some((name.to_string(), data_of(shape, fields)))
    }

    fn foreign_parts(&self) -> Option<&dyn ForeignParts> {
        Some(self)
    }
}

impl ForeignParts for Exposed {
    fn on(&self, state: &State, entity: Entity) -> Vec<u64> {
        parts::parts_in(state, self.index, entity).iter().map(|part| name_key(&part.name)).collect()
    }

    fn needs(&self, state: &State, key: u64) -> Option<Vec<Part>> {
        let library = Runtime::of(state).library.as_ref()?;
        let needs =
            library.behaviors[*library.ranks.get(&key)?].requires().map(|entry| match entry.ty {
                TypeRef::Compiled(at) => Part::Listed(self.data[at].index),
                TypeRef::Script(_) => Part::Foreign(name_key(&entry.name)),
            });
        Some(needs.collect())
    }

    fn detach(&self, state: &mut State, entity: Entity, key: u64) {
        parts::detach(state, entity, key);
    }

    fn discard(&self, state: &mut State, entity: Entity, key: u64) {
        parts::discard(state, entity, key);
    }

    fn carriers(&self) -> [u32; 3] {
        [self.index, self.request, self.game_event]
    }

    fn types(&self, state: &State) -> Vec<(String, Sort, Data)> {
        by_name::types(state)
    }

    fn get(&self, state: &State, entity: Entity, name: &str) -> Option<Data> {
        by_name::get(state, entity, name)
    }

    fn set(&self, state: &mut State, entity: Entity, name: &str, to: &Data) -> Result<(), String> {
        by_name::set(state, entity, name, to)
    }

    fn send(
        &self,
        state: &mut State,
        to: Option<Entity>,
        name: &str,
        fields: &Data,
    ) -> Result<(), String> {
        by_name::send(state, to, name, fields)
    }

    fn failures(&self, state: &State) -> Vec<String> {
        Runtime::of(state).log.history().map(ToString::to_string).collect()
    }
}

/// It has the index of the carrier.
pub(super) struct Compiler(pub(super) u32);

impl ScriptCompiler for Compiler {
    fn carrier(&self) -> u32 {
        self.0
    }

    fn compile(
        &self,
        registry: &Registry,
        earlier: Option<&dyn Foreign>,
        files: &[(u32, &File)],
        problems: &mut Problems,
    ) -> Arc<dyn Foreign> {
        files::compile(registry, earlier, files, problems)
    }

    fn check_plan(
        &self,
        state: &State,
        plan: &Plan,
        target: Option<Entity>,
        given: &[u32],
    ) -> Result<(), SpawnError> {
        let planned = carrier::parts_of(plan, self.0);
        let comes = |index| given.contains(&index) || plan.part(index).is_some();
        match parts::lacking(state, target, planned, planned, &comes) {
            Some(lack) => {
                Err(SpawnError::Missing { name: lack.behavior, attribute: lack.attribute })
            }
            None => Ok(()),
        }
    }

    fn shed(&self, state: &mut State, entity: Entity, old: &Plan, new: &Plan) -> Tuned {
        carrier::shed(state, entity, old, new)
    }

    fn retune(
        &self,
        state: &mut State,
        entity: Entity,
        keys: &[u64],
        old: &Plans,
        new: &Plans,
    ) -> Tuned {
        let mut result = Tuned::Untouched;
        for key in keys {
            let (Some(old), Some(new)) = (old.get(key), new.get(key)) else { continue };
            result = result.max(carrier::retune(state, entity, old, new));
            if *key == keys[0] {
                result = result.max(carrier::grow(state, entity, old, new));
            }
        }
        result
    }
}
