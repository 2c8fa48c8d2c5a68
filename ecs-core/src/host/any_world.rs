//! A world of any type, whose types are known by name.

use super::inspection::{self, InspectedValue, Inspection};
use super::profile::{self, Profile};
use crate::base::data::Data;
use crate::base::dropped::Dropped;
use crate::base::entity::Entity;
use crate::base::error::Error;
use crate::base::facts::Sort;
use crate::base::hash::name_key;
use crate::engine::hooks::ForeignParts;
use crate::engine::state::{State, clear_on_panic};
use crate::engine::{build, drops, reshape};
use crate::mail::request::{Origin, Task};
use crate::mail::terms::Part;
use crate::reflect::data::FromData;
use crate::reflect::descriptor::descriptors;
use crate::reflect::stand_in::StandIn;
use crate::reflect::tree::Tree;
use crate::storage::column::tracking::Searched;
use crate::storage::mask::{PAGE, slot_at};
use crate::storage::slots::LivingEntities;
use crate::storage::values::Values;
use crate::topics::lifecycle::switching;
use crate::world::blueprint::{Blueprint, Role};
use ecs_format::hints::did_you_mean;
use std::fmt;

/// Why a change by name was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EditError(String);

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for EditError {}

type Edited<T = ()> = Result<T, EditError>;

/// A type that a world lists, or that one of its scripts declares.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InspectedType {
    /// Its name.
    pub name: String,
    /// What it is.
    pub role: Role,
    /// Whether it is a `spatial` Attribute.
    pub spatial: bool,
    /// Some value of it, to show its fields, if one can be made up.
    pub example: Option<Data>,
}

/// A definition that can be spawned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InspectedDefinition {
    /// Its name.
    pub name: &'static str,
    /// The Attributes that it has to be given.
    pub requires: Vec<String>,
}

mod sealed {
    pub trait Sealed {}
}

impl sealed::Sealed for State {}

/// A world for tools, which know its types only by name and its values only as [`Data`]. It comes
/// from [`as_any_world`](super::WorldHost::as_any_world).
///
/// Where a method takes an `Option<Entity>`, `None` stands for the world itself: for its resources, its
/// Systems and its game-level events. Those that are not described here are as on any world.
#[allow(missing_docs, reason = "the trait says so")]
pub trait AnyWorld: sealed::Sealed {
    fn blueprint(&self) -> Blueprint;
    fn ticks(&self) -> u64;
    fn time(&self) -> f64;
    fn entities(&self) -> LivingEntities<'_>;
    fn contains(&self, entity: Entity) -> bool;
    fn is_enabled(&self, entity: Entity) -> bool;
    fn parent(&self, entity: Entity) -> Option<Entity>;
    fn children(&self, entity: Entity) -> Vec<Entity>;
    fn inspect(&self, entity: Entity) -> Option<Inspection>;
    fn dropped(&self) -> Vec<Dropped>;
    fn profile(&self) -> Option<Profile>;
    fn set_profiling(&mut self, is_on: bool);
    fn despawn(&mut self, entity: Entity) -> Edited;
    fn set_enabled(&mut self, entity: Entity, enabled: bool) -> Edited;

    /// The game's own types, and then those of its scripts.
    fn types(&self) -> Vec<InspectedType>;

    /// Each definition that can be spawned.
    fn definitions(&self) -> Vec<InspectedDefinition>;

    /// The name of the definition that `entity` was spawned from.
    fn definition_of(&self, entity: Entity) -> Option<&'static str>;

    /// How scripts have failed since they were loaded, whether or not the game has taken those errors.
    fn script_errors(&self) -> Vec<String>;

    /// The names of the Attributes, Behaviors and scripts of `entity`.
    fn parts(&self, entity: Entity) -> Vec<String>;

    /// Whether `entity` has the part `name`.
    fn has(&self, entity: Entity, name: &str) -> bool;

    /// The value of the type `name`.
    fn get(&self, entity: Option<Entity>, name: &str) -> Option<InspectedValue>;

    /// Calls `visit` with each entity that has the `spatial` Attribute `name`, and its point.
    fn each_point(&self, name: &str, visit: &mut dyn FnMut(Entity, [f32; 3]));

    /// Replaces that value, through its guard, with one that is read from `value`. A field that serde
    /// skips gets its default. A Behavior is neither detached nor attached.
    ///
    /// # Errors
    /// If there is no such value, `value` does not fit, or data cannot hold the present value exactly.
    fn set(&mut self, entity: Option<Entity>, name: &str, value: &Data) -> Edited;

    /// Queues the event `name`.
    ///
    /// # Errors
    /// If it is no such event, `value` does not fit, or `entity` is not alive.
    fn send(&mut self, entity: Option<Entity>, name: &str, value: &Data) -> Edited;

    /// Spawns a definition, with `overrides` in the place of its compiled parts of those names.
    ///
    /// # Errors
    /// If it cannot be spawned so, or a value does not fit.
    fn spawn(&mut self, definition: &str, overrides: &[(String, Data)]) -> Edited<Entity>;
}

impl AnyWorld for State {
    fn blueprint(&self) -> Blueprint {
        Blueprint::of(self.registry)
    }

    fn ticks(&self) -> u64 {
        self.entities.clock.ticks
    }

    fn time(&self) -> f64 {
        self.entities.clock.time
    }

    fn entities(&self) -> LivingEntities<'_> {
        self.entities.slots.living()
    }

    fn contains(&self, entity: Entity) -> bool {
        self.entities.slots.contains(entity)
    }

    fn is_enabled(&self, entity: Entity) -> bool {
        self.entities.is_enabled(entity)
    }

    fn parent(&self, entity: Entity) -> Option<Entity> {
        self.entities.parent(entity)
    }

    fn children(&self, entity: Entity) -> Vec<Entity> {
        self.entities.children(entity).collect()
    }

    fn inspect(&self, entity: Entity) -> Option<Inspection> {
        Inspection::of(self, entity)
    }

    fn dropped(&self) -> Vec<Dropped> {
        drops::list(self)
    }

    fn profile(&self) -> Option<Profile> {
        profile::get(self)
    }

    fn set_profiling(&mut self, is_on: bool) {
        profile::set(self, is_on);
    }

    fn despawn(&mut self, entity: Entity) -> Edited {
        expect_alive(self, entity)?;
        crate::world::api::despawn(self, entity);
        Ok(())
    }

    fn set_enabled(&mut self, entity: Entity, enabled: bool) -> Edited {
        expect_alive(self, entity)?;
        clear_on_panic(self, |state| switching::switch(state, entity, enabled));
        Ok(())
    }

    fn types(&self) -> Vec<InspectedType> {
        let own = (0..).zip(&self.registry.entries).filter(|it| !is_carrier(self, it.0));
        let own = own.map(|(index, entry)| InspectedType {
            name: entry.name.to_owned(),
            role: Role::of(entry.sort),
            spatial: entry.points.is_some(),
            example: example(self, index),
        });
        let foreign = foreign_types(self).into_iter().map(|(name, sort, defaults)| InspectedType {
            name,
            role: Role::of(sort),
            spatial: false,
            example: Some(defaults),
        });
        own.chain(foreign).collect()
    }

    fn definitions(&self) -> Vec<InspectedDefinition> {
        let all = self.registry.content().map_or_else(Vec::new, |content| content.list(self));
        let names = |types: Vec<u32>| types.into_iter().map(|it| self.registry.name(it)).collect();
        all.into_iter()
            .map(|(name, requires)| InspectedDefinition { name, requires: names(requires) })
            .collect()
    }

    fn definition_of(&self, entity: Entity) -> Option<&'static str> {
        inspection::definition_of(self, entity)
    }

    fn script_errors(&self) -> Vec<String> {
        self.registry.foreign_parts().map_or_else(Vec::new, |it| it.failures(self))
    }

    fn parts(&self, entity: Entity) -> Vec<String> {
        let Some(slot) = self.entities.live_slot(entity) else { return Vec::new() };
        let near = self.entities.slots.types_near(slot).iter().copied();
        let own = near.filter(|&index| self.has(index, entity) && !is_carrier(self, index));
        let foreign = inspection::describe(self, entity).parts.into_iter().map(|part| part.0);
        own.map(|index| self.registry.name(index)).chain(foreign).collect()
    }

    fn has(&self, entity: Entity, name: &str) -> bool {
        let part = match listed(self, name) {
            Some(index) if !self.registry.entry(index).sort.is_component() => return false,
            Some(index) => Part::Listed(index),
            None => Part::Foreign(name_key(name)),
        };
        self.contains(entity) && reshape::has(self, entity, part)
    }

    fn get(&self, entity: Option<Entity>, name: &str) -> Option<InspectedValue> {
        let Some(index) = listed(self, name) else {
            let entity = entity.filter(|&entity| self.contains(entity))?;
            let fields = self.registry.foreign_parts()?.get(self, entity, name)?;
            return Some(InspectedValue::foreign((name.to_owned(), fields)));
        };
        let value = self.columns[index as usize].get(slot_of(self, entity, index)?)?;
        Some(InspectedValue::of(self, index, value))
    }

    fn each_point(&self, name: &str, visit: &mut dyn FnMut(Entity, [f32; 3])) {
        let Some(index) = listed(self, name) else { return };
        let Some(fill) = self.registry.entry(index).points else { return };
        let (column, mut points) = (&self.columns[index as usize], [[0.0; PAGE]; 3]);
        for &page in column.presence().pages() {
            let places = column.presence().mask(page);
            fill.0(Searched::unwritten(column), page, places, &mut points);
            for place in places.places() {
                let entity = self.entities.slots.entity(slot_at(page, place));
                visit(entity, points.each_ref().map(|axis| axis[place]));
            }
        }
    }

    fn set(&mut self, entity: Option<Entity>, name: &str, value: &Data) -> Edited {
        entity.iter().try_for_each(|&entity| expect_alive(self, entity))?;
        let Some(present) = AnyWorld::get(self, entity, name) else {
            let owner = entity.map_or("the world".to_owned(), |entity| format!("entity {entity}"));
            return sort_of(self, name).and(Err(EditError(format!("{owner} has no `{name}`"))));
        };
        let Some(index) = listed(self, name) else {
            let entity = entity.expect("only entities have foreign parts");
            let set = |state: &mut State| foreign(state).set(state, entity, name, value);
            return clear_on_panic(self, set).map_err(EditError);
        };
        let mut new = read(self, index, value)?;
        if !is_held_exactly(self, entity, index, present.data.as_ref()) {
            let cause = "since data cannot hold its value exactly";
            return Err(EditError(format!("`{name}` cannot be edited, {cause}")));
        }
        clear_on_panic(self, |state| match entity {
            Some(entity) => {
                state.queue().first_values(index).take_last(&mut new);
                build::place(state, index, entity);
            }
            None => _ = build::store(state, index, 0, &mut new),
        });
        Ok(())
    }

    fn send(&mut self, entity: Option<Entity>, name: &str, value: &Data) -> Edited {
        let mistake = match (sort_of(self, name)?, entity) {
            (Sort::LocalEvent, Some(entity)) => expect_alive(self, entity).map(|()| None)?,
            (Sort::GameEvent, None) => None,
            (Sort::LocalEvent, None) => Some("is a local event, so it needs an entity"),
            (Sort::GameEvent, Some(_)) => Some("is a game-level event, so it goes to no entity"),
            _ => Some("is not an event"),
        };
        mistake.map_or(Ok(()), |mistake| Err(EditError(format!("`{name}` {mistake}"))))?;
        let Some(index) = listed(self, name) else {
            return foreign(self).send(self, entity, name, value).map_err(EditError);
        };
        let mut event = read(self, index, value)?;
        self.queue().new_values(index).take_last(&mut event);
        self.outbox().request(Task::Event(index), entity, Origin::HOST);
        Ok(())
    }

    fn spawn(&mut self, definition: &str, overrides: &[(String, Data)]) -> Edited<Entity> {
        let content = self.registry.content();
        let content =
            content.ok_or_else(|| EditError("the world has no definitions".to_owned()))?;
        let mut given: Vec<(u32, Values)> = Vec::new();
        for (name, value) in overrides {
            let is_part = sort_of(self, name)?.is_component();
            let index = listed(self, name).filter(|_| is_part).ok_or_else(|| {
                EditError(format!("`{name}` is not a compiled Attribute or Behavior"))
            })?;
            if given.iter().any(|it| it.0 == index) {
                return Err(EditError(format!("`{name}` is given twice")));
            }
            let value =
                read(self, index, value).map_err(|it| EditError(format!("`{name}`: {it}")))?;
            given.push((index, value));
        }
        clear_on_panic(self, |state| content.spawn(state, definition, given)).map_err(EditError)
    }
}

fn expect_alive(state: &State, entity: Entity) -> Edited {
    let slot = state.entities.live_slot(entity);
    slot.map(drop).ok_or_else(|| EditError(Error::Dead { entity }.to_string()))
}

/// Whether the type `index` is one of the library's, in which an extension keeps its own.
fn is_carrier(state: &State, index: u32) -> bool {
    state.registry.content().is_some_and(|content| content.carrier() == index)
        || state.registry.foreign_parts().is_some_and(|it| it.carriers().contains(&index))
}

/// The index of the game's type `name`.
pub(crate) fn listed(state: &State, name: &str) -> Option<u32> {
    state.registry.named(name).filter(|&index| !is_carrier(state, index))
}

/// Where the column `index` has the value of `entity`, or of the world.
pub(crate) fn slot_of(state: &State, entity: Option<Entity>, index: u32) -> Option<u32> {
    let sort = state.registry.entry(index).sort;
    match entity {
        Some(entity) => state.entities.live_slot(entity).filter(|_| sort.is_component()),
        None => sort.is_single().then_some(0),
    }
}

fn foreign(state: &State) -> &'static dyn ForeignParts {
    state.registry.foreign_parts().expect("a type that is not listed has been found")
}

fn foreign_types(state: &State) -> Vec<(String, Sort, Data)> {
    state.registry.foreign_parts().map_or_else(Vec::new, |it| it.types(state))
}

/// What the type `name` is, be it listed or foreign.
pub(crate) fn sort_of(state: &State, name: &str) -> Edited<Sort> {
    if let Some(index) = listed(state, name) {
        return Ok(state.registry.entry(index).sort);
    }
    let foreign = foreign_types(state);
    foreign.iter().find(|it| it.0 == name).map(|it| it.1).ok_or_else(|| {
        let known = state.registry.entries.iter().map(|entry| entry.name);
        let help = did_you_mean(name, known.chain(foreign.iter().map(|it| &*it.0)));
        EditError(format!("the world has no type `{name}`{help}"))
    })
}

/// One value of the type `index`.
fn read(state: &State, index: u32, data: &Data) -> Edited<Values> {
    let (entry, descriptor) =
        (state.registry.entry(index), descriptors(state.registry)[index as usize]);
    let (name, mut value) = (entry.name, Values::new(entry.value_type()));
    let reading =
        descriptor.reading.ok_or_else(|| EditError(format!("`{name}` lacks `Deserialize`")))?;
    let read = reading.read(FromData::new(data), &mut value);
    read.map(|()| value).map_err(|problem| EditError(problem.to_string()))
}

/// Whether the present value comes back from its `data`, so that an edit of that changes nothing else.
fn is_held_exactly(state: &State, entity: Option<Entity>, index: u32, data: Option<&Data>) -> bool {
    let Some(writing) = descriptors(state.registry)[index as usize].writing else { return true };
    let present =
        slot_of(state, entity, index).and_then(|it| state.columns[index as usize].get(it));
    let back = data.and_then(|data| read(state, index, data).ok());
    // Numbers and text are exact. What can be lost is the `Some` of `Some(None)`, or a variant.
    present.zip(back.as_ref()).is_some_and(|(present, back)| {
        let shape = |value| Tree::shape_of((writing.view)(value));
        shape(present) == shape(back.last(1))
    })
}

fn example(state: &State, index: u32) -> Option<Data> {
    let descriptor = descriptors(state.registry)[index as usize];
    let mut value = Values::new(state.registry.entry(index).value_type());
    descriptor.reading?.read(StandIn::WHOLE, &mut value).ok()?;
    descriptor.data(value.last(1))
}
