//! From a world to the document.
//!
//! Each type is reached through a few functions that hide it behind `dyn Serialize`, so the code
//! that walks a world is compiled once, whatever its types and the format.

use super::digest::digest;
use super::error::{SaveError, SaveErrorKind};
use super::ledger::{self, Ledger};
use super::migration::Versioned;
use super::{FIELDS, FORMAT, Section};
use crate::hash::combine;
use crate::persist::{Ask, Persist, is_transient};
use crate::run::mail::Mail;
use crate::run::timers::Running;
use crate::storage::presence::Presence;
use crate::world::schema::{Columns, Lanes, Listed, Schema, column};
use crate::world::state::{State, unpoisoned};
use crate::{Entity, Timer};
use erased_serde::Serialize as Erased;
use serde::ser::{Error, SerializeMap, SerializeSeq, SerializeStruct};
use serde::{Serialize, Serializer};
use std::cell::{Cell, Ref};
use std::fmt::Display;
use std::sync::MutexGuard;

/// Implemented for a world that derives `Serialize`.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` has no checksum and cannot be saved",
    note = "put `#[derive(Serialize)]` below its `#[world]`"
)]
pub trait Saved: Versioned {
    /// By index. Only a transient type may have none.
    const WRITERS: &'static [Option<Writer<Self>>];
}

type Find<W> = for<'a> fn(&'a View<'a, W>, Section, usize) -> Option<Item<'a>>;

/// The way to one type's values.
pub struct Writer<W: Schema> {
    /// The value at a slot, or at a place in the lane.
    find: Find<W>,
    /// How many values are queued, and how many are outputs.
    lane: fn(&W::Fields<Lanes>) -> [usize; 2],
    /// The hash of the column. Most of a world is here, so it does not go through `dyn`.
    pub(super) digest: fn(&W::Fields<Columns>) -> u64,
}

/// The answer for a type that is not `Serialize`.
pub trait NoWriter<W: Schema> {
    const WRITER: Option<Writer<W>> = None;
}

impl<W: Schema, T> NoWriter<W> for Ask<W, T> {}

impl<W: Schema, T: Listed<W> + Serialize> Ask<W, T> {
    pub const WRITER: Option<Writer<W>> = Some(Writer {
        find: find::<W, T>,
        lane: |lanes| {
            let lane = T::field::<Lanes>(lanes);
            [lane.queue.borrow().len(), lane.kept.len()]
        },
        digest: |columns| {
            let column = column::<W, T>(columns);
            let slots = column.presence().slots();
            let values = slots.filter_map(|slot| Some((slot, column.get(slot)?)));
            values.fold(0, |all, value| combine(all, digest(&value)))
        },
    });
}

fn find<'a, W: Schema, T: Listed<W> + Serialize>(
    view: &'a View<'a, W>,
    section: Section,
    at: usize,
) -> Option<Item<'a>> {
    let lane = T::field::<Lanes>(&view.mail.lanes);
    Some(match section {
        Section::Value | Section::Entities => {
            Item::Plain(column::<W, T>(&view.state.columns).get(at as u32)?)
        }
        Section::Queued => {
            let nth =
                Ref::filter_map(lane.queue.borrow(), |queue| Some(queue.iter().nth(at)? as _));
            Item::Borrowed(nth.ok()?)
        }
        Section::Timed => Item::Plain(lane.parked.get(at)?.as_ref()?),
        Section::Outputs => lane.kept.get(at).map(|(target, event)| Item::Sent(*target, event))?,
    })
}

/// A value of any type.
pub(super) enum Item<'a> {
    Plain(&'a dyn Erased),
    Borrowed(Ref<'a, dyn Erased + 'a>),
    Sent(Option<Entity>, &'a dyn Erased),
}

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Plain(value) => value.serialize(serializer),
            Self::Borrowed(value) => (**value).serialize(serializer),
            Self::Sent(target, value) => (target, value).serialize(serializer),
        }
    }
}

/// A world, held still to be read.
pub(super) struct View<'a, W: Schema> {
    pub(super) state: &'a State<W>,
    mail: MutexGuard<'a, Box<Mail<W>>>,
    running: Vec<(Timer, Running)>,
    /// The type of each timer's event and its place in the lane, by type.
    parked: Vec<(u32, usize)>,
    /// The type whose value could not be written.
    failed: Cell<Option<&'static str>>,
}

/// The indices of the types that are kept, in the order of their names.
pub(super) fn by_name<W: Persist>() -> Vec<u32> {
    let entries = &W::__registry().entries;
    let mut kept: Vec<_> =
        (0..entries.len() as u32).filter(|&index| !is_transient::<W>(index)).collect();
    kept.sort_by_key(|&index| entries[index as usize].name);
    kept
}

/// Checks that a save can tell the types of `W` apart.
pub(super) fn check_names<W: Persist>() -> Result<(), String> {
    let names: Vec<_> = by_name::<W>().iter().map(|&at| W::__registry().entry(at).name).collect();
    names.array_windows().find(|[a, b]| a == b).map_or(Ok(()), |[name, _]| {
        Err(format!("two types are both known as `{name}`; give one another `name = \"...\"`"))
    })
}

impl<'a, W: Saved> View<'a, W> {
    pub(super) fn of(world: &'a W) -> Self {
        let state = world.__state();
        let running = ledger::running(state);
        let mut parked: Vec<_> =
            running.iter().map(|(_, timer)| (timer.request.op.subject(), timer.place)).collect();
        parked.sort_by_key(|&(index, _)| index);
        Self {
            state,
            mail: unpoisoned(state.mail.lock()),
            running,
            parked,
            failed: Cell::new(None),
        }
    }

    pub(super) fn ledger(&self) -> Ledger<'a> {
        Ledger::of(self.state, &self.mail.desk, &self.running)
    }

    /// The section `section` of the type `index`, unless it is empty.
    pub(super) fn values(&'a self, index: u32, section: Section) -> Option<Values<'a, W>> {
        let (entry, writer) =
            (self.state.registry.entry(index), W::WRITERS[index as usize].as_ref()?);
        let presence = self.state.presence(index);
        let mut parked = &self.parked[..0];
        let len = match section {
            Section::Value if entry.sort.is_single() => presence.len(),
            Section::Entities if !entry.sort.is_single() => presence.len(),
            Section::Value | Section::Entities => 0,
            Section::Queued => (writer.lane)(&self.mail.lanes)[0],
            Section::Outputs => (writer.lane)(&self.mail.lanes)[1],
            Section::Timed => {
                parked = &self.parked[self.parked.partition_point(|other| other.0 < index)..];
                parked.partition_point(|other| other.0 == index)
            }
        };
        let name = entry.name;
        (len != 0).then_some(Values { view: self, writer, name, section, presence, parked, len })
    }
}

/// One section of one type.
pub(super) struct Values<'a, W: Schema> {
    view: &'a View<'a, W>,
    pub(super) writer: &'a Writer<W>,
    name: &'static str,
    section: Section,
    pub(super) presence: &'a Presence,
    parked: &'a [(u32, usize)],
    pub(super) len: usize,
}

impl<'a, W: Schema> Values<'a, W> {
    /// The value at the slot `at`, or the `at`th of a list.
    pub(super) fn get(&self, at: usize) -> Option<Item<'a>> {
        let at = match self.section {
            Section::Entities => at,
            _ if at >= self.len => return None,
            Section::Timed => self.parked[at].1,
            _ => at,
        };
        (self.writer.find)(self.view, self.section, at)
    }

    /// Every value, each with its slot or place.
    pub(super) fn all(&self) -> impl Iterator<Item = (usize, Item<'a>)> {
        let on_entities = self.section == Section::Entities;
        let slots = self.presence.slots().take(if on_entities { self.len } else { 0 });
        let places = 0..if on_entities { 0 } else { self.len };
        slots.map(|slot| slot as usize).chain(places).filter_map(|at| Some((at, self.get(at)?)))
    }

    fn write<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (self.section, self.get(0)) {
            (Section::Value, Some(value)) => value.serialize(serializer),
            (Section::Entities, _) => {
                let readable = serializer.is_human_readable();
                let mut map = serializer.serialize_map(Some(self.len))?;
                let mut next = 0;
                for (slot, value) in self.all() {
                    let slot = slot as u32;
                    if readable {
                        map.serialize_entry(&self.view.state.scene.slots.entity(slot), &value)?;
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

impl<W: Schema> Serialize for Values<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.write(serializer).inspect_err(|_| self.view.failed.set(Some(self.name)))
    }
}

/// Pairs that are written as a map.
struct Pairs<V>(Vec<(&'static str, V)>);

impl<V: Serialize> Serialize for Pairs<V> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<W: Saved> Serialize for View<'_, W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        check_names::<W>().map_err(Error::custom)?;
        let mut ledger = self.ledger();
        ledger.add_dropped(self.state);
        let types = by_name::<W>().into_iter().filter_map(|index| {
            let section = |section: Section| Some((section.name(), self.values(index, section)?));
            let sections: Vec<_> = Section::ALL.into_iter().filter_map(section).collect();
            (!sections.is_empty()).then(|| (self.state.registry.entry(index).name, Pairs(sections)))
        });
        let types = Pairs(types.collect());
        let mut document = serializer.serialize_struct("Save", FIELDS.len())?;
        document.serialize_field(FIELDS[0], &FORMAT)?;
        document.serialize_field(FIELDS[1], &W::GAME_VERSION)?;
        document.serialize_field(FIELDS[2], &ledger)?;
        document.serialize_field(FIELDS[3], &types)?;
        document.end()
    }
}

pub fn serialize<W: Saved, S: Serializer>(world: &W, serializer: S) -> Result<S::Ok, S::Error> {
    View::of(world).serialize(serializer)
}

/// What `format` makes of `world`, or an error that names the type at fault.
pub(super) fn write<W: Saved, T, E: Display>(
    world: &W,
    format: impl FnOnce(&View<'_, W>) -> Result<T, E>,
) -> Result<T, SaveError> {
    let view = View::of(world);
    format(&view).map_err(|error| {
        let error = SaveError::new(SaveErrorKind::Unsaveable, error);
        match view.failed.get() {
            Some(name) => error.within(format_args!("`{name}` cannot be saved")),
            None => error,
        }
    })
}
