//! One entity, as data and as text.

use crate::base::data::Data;
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::hash::name_key;
use crate::engine::hooks::Description;
use crate::engine::state::State;
use crate::mail::terms::Part;
use crate::mail::timers::Timer;
use crate::reflect::descriptor::descriptors;
use crate::storage::value::ValueRef;
use crate::topics::relations::linking::Tables;
use crate::topics::relations::table::End;
use crate::topics::states::InStates;
use crate::world::blueprint::Role;
use std::fmt;

/// All that a world knows of one entity. `Display` writes it as a short report.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Inspection {
    /// Its handle.
    pub entity: Entity,
    /// Whether neither it nor an ancestor is switched off.
    pub enabled: bool,
    /// The definition that it was spawned from.
    pub definition: Option<String>,
    /// Its Attributes, its Behaviors, and then its scripts.
    pub parts: Vec<InspectedPart>,
    /// One for each machine that it is in.
    pub states: Vec<InspectedState>,
    /// Its parent.
    pub parent: Option<Entity>,
    /// Its children, in order.
    pub children: Vec<Entity>,
    /// The links of which it is an end, relation by relation.
    pub links: Vec<InspectedLink>,
    /// The running timers that are aimed at it, the soonest first.
    pub timers: Vec<InspectedTimer>,
}

/// A value, as far as its type can show it. `Display` writes the name of the type at least.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InspectedValue {
    /// The name of its type.
    pub name: String,
    /// What its `Debug` writes.
    pub debug: Option<String>,
    /// What its `Serialize` writes. That takes the `serde` feature.
    pub data: Option<Data>,
}

/// An Attribute or a Behavior.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InspectedPart {
    /// Which of the two.
    pub role: Role,
    /// Its name and its value.
    pub value: InspectedValue,
}

/// The current state of one machine.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InspectedState {
    /// The Attribute that names the machine.
    pub machine: String,
    /// The names of the state's parts.
    pub parts: Vec<String>,
}

/// A link. That of a symmetric relation has the inspected entity as its source.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InspectedLink {
    /// Where it starts.
    pub source: Entity,
    /// Where it ends.
    pub target: Entity,
    /// Its relation and its value.
    pub value: InspectedValue,
}

/// A running timer.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct InspectedTimer {
    /// Its handle.
    pub timer: Timer,
    /// What it will send.
    pub event: InspectedValue,
    /// The seconds until then.
    pub remaining: f32,
    /// The seconds between firings, if it repeats.
    pub period: Option<f32>,
}

impl InspectedValue {
    /// `value` is of the type `index`.
    pub(crate) fn of(state: &State, index: u32, value: ValueRef<'_>) -> Self {
        let registry = state.registry;
        if let Some(event) = registry.extensions().find_map(|it| it.describe_event(state, value)) {
            return Self::foreign(event);
        }
        let descriptor = descriptors(registry)[index as usize];
        let debug = descriptor.debug.map(|debug| fmt::from_fn(|f| debug(value, f)).to_string());
        Self { name: registry.name(index), debug, data: descriptor.data(value) }
    }

    pub(crate) fn foreign((name, data): (String, Data)) -> Self {
        Self { name, debug: None, data: Some(data) }
    }
}

/// What extensions know of the live `entity`.
pub(super) fn describe(state: &State, entity: Entity) -> Description {
    let mut description = Description::default();
    state.registry.extensions().for_each(|it| it.describe(state, entity, &mut description));
    description
}

/// The definition that `entity` was spawned from, if it is alive.
pub(crate) fn definition_of(state: &State, entity: Entity) -> Option<&'static str> {
    state.entities.live_slot(entity)?;
    state.registry.content()?.definition_of(state, entity)
}

impl Inspection {
    /// The Attribute or Behavior called `name`.
    pub fn part(&self, name: &str) -> Option<&InspectedValue> {
        self.parts.iter().map(|part| &part.value).find(|value| value.name == name)
    }

    pub(super) fn of(state: &State, entity: Entity) -> Option<Self> {
        let (slot, entities) = (state.entities.live_slot(entity)?, &state.entities);
        let Description { carriers, parts: foreign } = describe(state, entity);
        let role = |is_behavior| if is_behavior { Role::Behavior } else { Role::Attribute };
        let mut parts = Vec::new();
        for &index in entities.slots.types_near(slot).iter().filter(|it| !carriers.contains(it)) {
            let role = role(state.registry.entry(index).sort == Sort::Behavior);
            let value = state.columns[index as usize].get(slot);
            parts.extend(
                value.map(|it| InspectedPart { role, value: InspectedValue::of(state, index, it) }),
            );
        }
        parts.extend(foreign.into_iter().map(|(name, is_behavior, fields)| InspectedPart {
            role: role(is_behavior),
            value: InspectedValue::foreign((name, fields)),
        }));
        let name = |part: &Part| match *part {
            Part::Listed(index) => (!carriers.contains(&index)).then(|| state.registry.name(index)),
            Part::Foreign(key) => {
                parts.iter().map(|it| &it.value.name).find(|name| name_key(name) == key).cloned()
            }
        };
        let current = InStates::of(state).and_then(|all| all.get(&entity));
        let states = current.iter().flat_map(|current| &current.states).filter_map(|state| {
            let parts = state.parts.iter().filter_map(name).collect();
            Some(InspectedState { machine: name(&state.machine)?, parts })
        });
        Some(Self {
            entity,
            enabled: entities.is_enabled(entity),
            definition: definition_of(state, entity).map(String::from),
            states: states.collect(),
            parts,
            parent: entities.parent(entity),
            children: entities.children(entity).collect(),
            links: links(state, entity),
            timers: timers(state, entity),
        })
    }
}

fn links(state: &State, entity: Entity) -> Vec<InspectedLink> {
    let mut links = Vec::new();
    for (index, _) in (0..).zip(&state.registry.entries).filter(|it| it.1.sort == Sort::Relation) {
        let table = Tables::of(&state.entities, index);
        for &end in &[End::Source, End::Target][..2 - usize::from(table.flags.symmetric)] {
            links.extend(table.links_of(entity, end).filter_map(|listed| {
                let value = InspectedValue::of(
                    state,
                    index,
                    state.columns[index as usize].get(listed.link)?,
                );
                let (source, target) = if end == End::Source {
                    (entity, listed.other)
                } else {
                    (listed.other, entity)
                };
                Some(InspectedLink { source, target, value })
            }));
        }
    }
    links
}

fn timers(state: &State, entity: Entity) -> Vec<InspectedTimer> {
    let (timers, time) = (&state.timers, state.entities.clock.time);
    let aimed = timers.in_order_where(&|header| header.target == Some(entity)).into_iter();
    let inspected = aimed.filter_map(|(timer, _, running)| {
        let event = InspectedValue::of(state, running.header.op.subject(), timers.event(&running)?);
        let period = timers.repeat_of(timer).map(|repeat| repeat.period);
        Some(InspectedTimer { timer, event, remaining: timers.remaining(timer, time)?, period })
    });
    inspected.collect()
}

impl fmt::Display for InspectedValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match (&self.debug, &self.data) {
            (Some(debug), _) => match debug.strip_prefix(name) {
                Some(rest) if rest.is_empty() || rest.starts_with(['(', ' ']) => f.write_str(debug),
                _ => write!(f, "{name}: {debug}"),
            },
            (None, None | Some(Data::Null)) => f.write_str(name),
            (None, Some(data)) => write!(f, "{name}: {data}"),
        }
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {}", self.entity)?;
        self.definition.iter().try_for_each(|name| write!(f, " ({name})"))?;
        writeln!(f, "{}", if self.enabled { "" } else { ", off" })?;
        self.parts.iter().try_for_each(|part| writeln!(f, "  {}", part.value))?;
        for InspectedState { machine, parts } in &self.states {
            writeln!(f, "  state of {machine}: {}", parts.join(", "))?;
        }
        self.parent.iter().try_for_each(|parent| writeln!(f, "  child of {parent}"))?;
        self.children.iter().try_for_each(|child| writeln!(f, "  parent of {child}"))?;
        for InspectedLink { source, target, value } in &self.links {
            match *source == self.entity {
                true => writeln!(f, "  link to {target}: {value}")?,
                false => writeln!(f, "  link from {source}: {value}")?,
            }
        }
        for InspectedTimer { event, remaining, period, .. } in &self.timers {
            write!(f, "  in {remaining:.3} s")?;
            period.iter().try_for_each(|period| write!(f, ", and every {period} s"))?;
            writeln!(f, ": {event}")?;
        }
        Ok(())
    }
}
