//! From a world to the document.

use super::encoding::Encoding;
use super::error::{SaveError, SaveErrorKind};
use super::ledger::{Ledger, Names};
use super::plain::Plain;
use super::proof::{IsMigrated, plain_types};
use super::topics::{self, Topics};
use super::{FIELDS, FORMAT, PLAIN, Section, compact, text};
use crate::base::entity::Entity;
use crate::base::facts::Sort;
use crate::base::order;
use crate::engine::registry::{Entry, Registry};
use crate::engine::state::State;
use crate::logic::outbox::Outbox;
use crate::mail::queue::RequestQueue;
use crate::mail::timers::{Running, Timer};
use crate::reflect::descriptor::{Descriptor, descriptors};
use crate::reflect::serde_calls::Writing;
use crate::storage::column::UntypedColumn;
use crate::topics::relations::linking::Tables;
use erased_serde::Serialize as Erased;
use serde::ser::{Error, SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};
use std::sync::MutexGuard;

/// A value of any type.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) value: &'a dyn Erased,
    beside: Beside,
    is_plain: bool,
}

/// What is written before a value.
#[derive(Clone, Copy)]
enum Beside {
    Nothing,
    /// That of an output.
    Target(Option<Entity>),
    /// Those of a link.
    Ends([Entity; 2]),
}

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let value = if self.is_plain { &Plain(self.value) } else { self.value };
        match self.beside {
            Beside::Nothing => value.serialize(serializer),
            Beside::Target(target) => (target, value).serialize(serializer),
            Beside::Ends([source, target]) => (source, target, value).serialize(serializer),
        }
    }
}

type Link = (u32, [Entity; 2]);

/// A world, held still to be read.
pub(super) struct Document<'a> {
    pub(super) state: &'a State,
    descriptors: &'static [&'static Descriptor],
    version: u32,
    pub(super) outbox: MutexGuard<'a, Outbox>,
    /// The timers that are kept, each with its end, in the order in which they will fire.
    running: Vec<(Timer, f64, Running)>,
    /// The same, by the type of their events.
    by_type: Vec<Running>,
    /// Each relation that is kept, with the number and the ends of its links, in the order made.
    links: Vec<(u32, Vec<Link>)>,
    /// The types that are written in the plain style.
    plain: Vec<u32>,
    /// Those of an export.
    pub(super) roots: Option<Vec<Entity>>,
}

/// Checks that a save can tell the types of a world apart.
pub(super) fn check_names(registry: &Registry) -> Result<(), String> {
    let mut names: Vec<_> =
        registry.kept_by_name.iter().map(|&it| registry.entry(it).saved_name).collect();
    order::sort(&mut names);
    names.array_windows().find(|[a, b]| a == b).map_or(Ok(()), |[name, _]| {
        Err(format!("two types are both known as `{name}`; give one another `name = \"...\"`"))
    })
}

impl<'a> Document<'a> {
    /// `version` is that of the game.
    pub(super) fn of(state: &'a State, version: u32) -> Self {
        let mut running = state.timers.in_order();
        running.retain(|(.., timer)| !state.registry.is_transient(timer.header.op.subject()));
        let mut by_type: Vec<_> = running.iter().map(|&(.., timer)| timer).collect();
        order::sort_by_key(&mut by_type, |timer| timer.header.op.subject());
        let relations = (0..)
            .zip(&state.registry.entries)
            .filter(|it| it.1.sort == Sort::Relation && !it.1.is_transient);
        let links = relations
            .map(|(index, _)| (index, Tables::of(&state.entities, index).in_order()))
            .collect();
        Self {
            state,
            descriptors: descriptors(state.registry),
            version,
            outbox: state.lock_outbox(),
            running,
            by_type,
            links,
            plain: Vec::new(),
            roots: None,
        }
    }

    /// The document, with its code compiled once for all formats.
    #[inline(never)]
    pub(super) fn erased(&self) -> &dyn Erased {
        self
    }

    /// The ledger that is hashed and compared.
    pub(super) fn ledger(&self) -> Ledger<'a> {
        Ledger::of(self.state, &self.outbox, &self.running, |entry| entry.name)
    }

    /// What the topics keep, with types under their `name`, unless that is nothing.
    pub(super) fn topics(&self, name: fn(&Entry) -> &'static str) -> Option<Topics> {
        let names = Names(self.state.registry, name);
        Topics::of(self.state, &self.outbox.queue.borrow(), &self.running, names)
    }

    /// Those of the type `index` that may have anything, in order.
    #[inline]
    pub(super) fn sections(&self, queue: &RequestQueue, index: u32) -> &'static [Section] {
        match self.state.registry.entry(index).sort {
            sort if sort.is_single() => &[Section::Value],
            sort if sort.is_component() && queue.is_empty() => &[Section::Entities],
            _ => &Section::ALL,
        }
    }

    /// The section `section` of the type `index`, unless it is empty. `queue` is the outbox's.
    #[inline]
    pub(super) fn values<'v>(
        &'v self,
        queue: &'v RequestQueue,
        index: u32,
        section: Section,
    ) -> Option<SectionValues<'v>> {
        let (registry, column) = (self.state.registry, &self.state.columns[index as usize]);
        let sort = registry.entry(index).sort;
        let (mut timers, mut links) = (&self.by_type[..0], &[][..]);
        let len = match section {
            Section::Value if sort.is_single() => column.presence().len(),
            Section::Entities if sort.is_component() => column.presence().len(),
            Section::Value | Section::Entities => 0,
            Section::Queued => queue.value_count(index),
            Section::Outputs => self.state.outputs[index as usize].len(),
            Section::Links => {
                links = self.links.iter().find(|it| it.0 == index).map_or(links, |it| &it.1);
                links.len()
            }
            Section::Timed => {
                let first = self.by_type.partition_point(|it| it.header.op.subject() < index);
                timers = &self.by_type[first..];
                timers.partition_point(|it| it.header.op.subject() == index)
            }
        };
        if len == 0 {
            return None;
        }
        let (state, is_plain) = (self.state, self.plain.contains(&index));
        let writing = self.descriptors[index as usize].writing?;
        Some(SectionValues {
            state,
            queue,
            is_plain,
            writing,
            index,
            section,
            column,
            timers,
            links,
            len,
        })
    }
}

/// One section of one type.
pub(super) struct SectionValues<'a> {
    state: &'a State,
    queue: &'a RequestQueue,
    is_plain: bool,
    pub(super) writing: Writing,
    index: u32,
    section: Section,
    pub(super) column: &'a UntypedColumn,
    timers: &'a [Running],
    links: &'a [Link],
    len: usize,
}

impl<'a> SectionValues<'a> {
    /// The value at the slot `at`, or the `at`th of a list.
    pub(super) fn get(&self, at: usize) -> Option<Item<'a>> {
        let item = |value, beside| Item {
            value: (self.writing.view)(value),
            beside,
            is_plain: self.is_plain,
        };
        let value = match self.section {
            Section::Entities => self.column.get(at as u32),
            _ if at >= self.len => None,
            Section::Value => self.column.get(0),
            Section::Queued => self.queue.value(self.index, at),
            Section::Timed => self.state.timers.event(&self.timers[at]),
            Section::Outputs => {
                let (target, event) = self.state.outputs[self.index as usize].get(at)?;
                return Some(item(event, Beside::Target(target)));
            }
            Section::Links => {
                let (number, ends) = self.links[at];
                return Some(item(self.column.get(number)?, Beside::Ends(ends)));
            }
        };
        value.map(|value| item(value, Beside::Nothing))
    }

    /// Every value, each with its slot or place.
    pub(super) fn all(&self) -> impl Iterator<Item = (usize, Item<'a>)> {
        let on_entities = self.section == Section::Entities;
        let slots = self.column.presence().slots().take(if on_entities { self.len } else { 0 });
        let places = 0..if on_entities { 0 } else { self.len };
        slots.map(|slot| slot as usize).chain(places).filter_map(|at| Some((at, self.get(at)?)))
    }

    /// The start of a message about the value at `at`.
    pub(super) fn place(&self, at: usize) -> String {
        match self.section {
            Section::Entities => {
                format!("on entity {}, ", self.state.entities.slots.entity(at as u32))
            }
            _ => String::new(),
        }
    }
}

impl Serialize for SectionValues<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.section, self.get(0)) {
            (Section::Value, Some(value)) => value.serialize(serializer),
            (Section::Entities, _) => {
                let readable = serializer.is_human_readable();
                let mut map = serializer.serialize_map(Some(self.len))?;
                let mut next = 0;
                for (slot, value) in self.all() {
                    let slot = slot as u32;
                    if readable {
                        map.serialize_entry(&self.state.entities.slots.entity(slot), &value)?;
                    } else {
                        map.serialize_entry(&(slot - next), &value)?;
                    }
                    next = slot + 1;
                }
                map.end()
            }
            _ => {
                let mut list = serializer.serialize_seq(Some(self.len))?;
                self.all().try_for_each(|(_, value)| list.serialize_element(&value))?;
                list.end()
            }
        }
    }
}

/// The sections of one type that are not empty.
struct Sections<'a>(Vec<SectionValues<'a>>);

impl Serialize for Sections<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // A readable format reads both styles alike.
        let is_marked = self.0[0].is_plain && !serializer.is_human_readable();
        let mut map = serializer.serialize_map(Some(self.0.len() + usize::from(is_marked)))?;
        if is_marked {
            map.serialize_entry(PLAIN, &true)?;
        }
        self.0.iter().try_for_each(|values| map.serialize_entry(values.section.name(), values))?;
        map.end()
    }
}

/// Each type's sections under its name, and then what the topics keep.
struct Types<'a>(Vec<(&'static str, Sections<'a>)>, Option<Topics>);

impl Serialize for Types<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.0.len() + self.1.iter().len()))?;
        self.0.iter().try_for_each(|(name, sections)| map.serialize_entry(name, sections))?;
        self.1.iter().try_for_each(|topics| map.serialize_entry(topics::NAME, topics))?;
        map.end()
    }
}

impl Serialize for Document<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (registry, queue) = (self.state.registry, self.outbox.queue.borrow());
        check_names(registry).map_err(Error::custom)?;
        let mut ledger = Ledger::of(self.state, &self.outbox, &self.running, |it| it.saved_name);
        ledger.add_dropped(self.state);
        let types = registry.kept_by_name.iter().copied().filter_map(|index| {
            let section = |section| self.values(&queue, index, section);
            let sections: Vec<_> = Section::ALL.into_iter().filter_map(section).collect();
            (!sections.is_empty()).then(|| (registry.entry(index).saved_name, Sections(sections)))
        });
        let mut topics = self.topics(|it| it.saved_name);
        if self.roots.is_some() {
            topics.get_or_insert_default().roots.clone_from(&self.roots);
        }
        let types = Types(types.collect(), topics);
        let mut document = serializer.serialize_struct("Save", FIELDS.len())?;
        document.serialize_field(FIELDS[0], &FORMAT)?;
        document.serialize_field(FIELDS[1], &self.version)?;
        document.serialize_field(FIELDS[2], &ledger)?;
        document.serialize_field(FIELDS[3], &types)?;
        document.end()
    }
}

/// A save of a world, which is known to load.
pub(super) fn write(
    mut document: Document<'_>,
    is_migrated: IsMigrated<'_>,
    encoding: Encoding,
) -> Result<Vec<u8>, SaveError> {
    document.plain = plain_types(&document, encoding, is_migrated)?;
    let written = match encoding {
        Encoding::Compact => compact::write(document.erased()).map_err(|it| it.to_string()),
        Encoding::Ron => {
            text::write(document.erased()).map(String::into_bytes).map_err(|it| it.to_string())
        }
    };
    written.map_err(|error| SaveError::new(SaveErrorKind::Unsaveable, error))
}
