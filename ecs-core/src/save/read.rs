//! From the document to a world.
//!
//! Values go straight into a new world, which replaces the running one only once it is whole.

use super::error::{SaveError, SaveErrorKind};
use super::migration::{Migration, Versioned};
use super::restore::Builder;
use super::write::check_names;
use super::{FIELDS, FORMAT, Section};
use crate::Entity;
use crate::marked::Sort;
use crate::persist::Ask;
use crate::run::deliver::is_event;
use crate::run::ports::Port;
use crate::world::schema::{Lanes, Listed, Schema, column_mut};
use crate::world::state::State;
use erased_serde::Deserializer as Erased;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// Implemented for a world that derives `Deserialize`.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` cannot load a save",
    note = "put `#[derive(Deserialize)]` below its `#[world]`"
)]
pub trait Loaded: Versioned {
    /// By index. Only a transient type may have none.
    const READERS: &'static [Option<Reader<Self>>];
    /// For each type under `transient`.
    const KEEPERS: &'static [Keeper<Self>];
}

/// Reads one value of one type into a world.
pub struct Reader<W: Schema>(
    fn(&mut dyn Erased<'_>, &mut State<W>, Destination) -> erased_serde::Result<()>,
);

/// The answer for a type that is not `Deserialize`.
pub trait NoReader<W: Schema> {
    const READER: Option<Reader<W>> = None;
}

impl<W: Schema, T> NoReader<W> for Ask<W, T> {}

impl<W: Schema, T: Listed<W> + DeserializeOwned> Ask<W, T> {
    pub const READER: Option<Reader<W>> = Some(Reader(|from, state, destination| {
        put::<W, T>(state, destination, erased_serde::deserialize(from)?).map_err(Error::custom)
    }));
}

/// Exchanges a transient resource or System between two worlds.
pub struct Keeper<W: Schema>(pub(super) fn(&mut State<W>, &mut State<W>));

impl<W: Schema> Keeper<W> {
    pub const fn of<T: Listed<W>>() -> Self {
        Self(|a, b| {
            if T::FACTS.sort.is_single() {
                std::mem::swap(
                    column_mut::<W, T>(&mut a.columns),
                    column_mut::<W, T>(&mut b.columns),
                );
            }
        })
    }
}

/// Where a value goes.
#[derive(Clone, Copy)]
pub(super) enum Destination {
    /// That of a live entity, or 0 for a resource or System.
    Slot(u32),
    Queued,
    Timed,
    Output(Option<Entity>),
}

pub(super) fn put<W: Schema, T: Listed<W>>(
    state: &mut State<W>,
    destination: Destination,
    mut value: T,
) -> Result<(), &'static str> {
    let is_output = state.registry.entry(T::INDEX).is_output;
    let mail = state.mail();
    match destination {
        Destination::Slot(slot) => {
            // A guard is written for values that the game made, and may assume what a file breaks.
            if let Some(constrain) = T::HOOKS.constrain {
                catch_unwind(AssertUnwindSafe(|| constrain(&mut value)))
                    .map_err(|_| "its guard panicked on the value")?;
            }
            if state.store(slot, value).is_some() {
                return Err("it is there twice");
            }
        }
        Destination::Queued => Port::of(mail).push(&mail.desk, value),
        Destination::Timed if const { is_event::<T>() } => {
            T::field_mut::<Lanes>(&mut mail.lanes).parked.push(Some(value));
        }
        Destination::Output(target) if const { is_event::<T>() } && is_output => {
            T::field_mut::<Lanes>(&mut mail.lanes).kept.push((target, value));
        }
        // Nobody could drain an event that is no longer an output.
        Destination::Timed | Destination::Output(_) => {}
    }
    Ok(())
}

/// One load.
pub(super) struct Loader<W: Loaded> {
    pub(super) builder: Builder<W>,
    /// The error that stopped it, which the format's own error type could carry only as text.
    failure: Option<SaveError>,
    /// The type that is being read, as the save calls it, and its index.
    name: String,
    index: u32,
    entity: Option<Entity>,
}

impl<W: Loaded> Loader<W> {
    pub(super) fn new() -> Self {
        Self { builder: Builder::new(), failure: None, name: String::new(), index: 0, entity: None }
    }

    pub(super) fn read(&mut self, from: &mut dyn Erased<'_>) -> erased_serde::Result<()> {
        from.deserialize_struct("Save", &FIELDS, Document(self))
    }

    /// The world, given what came of [`read`](Self::read). It must not run before this.
    pub(super) fn finish(mut self, read: Result<(), impl fmt::Display>) -> Result<W, SaveError> {
        if let Err(error) = read {
            let Self { failure, name, entity, .. } = self;
            return Err(failure.unwrap_or_else(|| {
                let error = SaveError::invalid(error);
                match entity {
                    _ if name.is_empty() => error.within("the save cannot be read"),
                    Some(entity) => error.within(format_args!("`{name}` of entity {entity}")),
                    None => error.within(format_args!("`{name}`")),
                }
            }));
        }
        self.builder.finish()?;
        let mut world = W::__wrap(self.builder.state);
        for hook in self.builder.migration.hooks {
            hook(&mut world).map_err(|error| {
                SaveError::new(SaveErrorKind::Migration, error)
                    .within("the save's migration failed")
            })?;
        }
        Ok(world)
    }

    fn check<T, E: Error>(&mut self, result: Result<T, SaveError>) -> Result<T, E> {
        result.map_err(|error| E::custom(self.failure.insert(error)))
    }

    fn field<'de, D: Deserializer<'de>>(&mut self, at: usize, from: D) -> Result<(), D::Error> {
        let result = match at {
            0 => match u32::deserialize(from)? {
                0 => Err(SaveError::invalid("the save is in format 0, which does not exist")),
                1..=FORMAT => check_names::<W>().map_err(SaveError::invalid),
                format => Err(SaveError::newer_format(format)),
            },
            1 => self.migrate(u32::deserialize(from)?),
            2 => self.builder.restore(Deserialize::deserialize(from)?),
            _ => return from.deserialize_map(Types(self)),
        };
        self.check(result)
    }

    fn migrate(&mut self, version: u32) -> Result<(), SaveError> {
        if version > W::GAME_VERSION {
            let own = W::GAME_VERSION;
            let message = format!(
                "the save is from version {version} of the game, and this is version {own}; it needs a newer one"
            );
            return Err(SaveError::new(SaveErrorKind::Newer, message));
        }
        self.builder.migration = Migration::new(version);
        W::MIGRATE(&mut self.builder.migration);
        Ok(())
    }
}

pub fn deserialize<'de, W: Loaded, D: Deserializer<'de>>(from: D) -> Result<W, D::Error> {
    let mut loader = Loader::<W>::new();
    let read = loader.read(&mut <dyn Erased>::erase(from));
    loader.finish(read).map_err(Error::custom)
}

/// Implements `Visitor` for a struct with a loader in it.
macro_rules! visitor {
    ($name:ident, $expected:literal, $($methods:tt)*) => {
        impl<'de, W: Loaded> de::Visitor<'de> for $name<'_, W> {
            type Value = ();

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str($expected)
            }

            $($methods)*
        }
    };
}

/// Implements `DeserializeSeed` for a struct with a loader in it.
macro_rules! seed {
    ($name:ident, |$own:ident, $from:ident| $body:expr) => {
        impl<'de, W: Loaded> DeserializeSeed<'de> for $name<'_, W> {
            type Value = ();

            fn deserialize<D: Deserializer<'de>>($own, $from: D) -> Result<(), D::Error> {
                $body
            }
        }
    };
}

/// A key of the document. In RON it is not a string.
#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "snake_case")]
enum Key {
    Format,
    GameVersion,
    State,
    Types,
}

struct Document<'a, W: Loaded>(&'a mut Loader<W>);

visitor! { Document, "a save",
    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        for (at, name) in FIELDS.into_iter().enumerate() {
            fields.next_element_seed(Field(self.0, at))?.ok_or_else(|| Error::missing_field(name))?;
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        for (at, name) in FIELDS.into_iter().enumerate() {
            if fields.next_key::<Key>()?.is_none_or(|key| key as usize != at) {
                return Err(Error::custom(format_args!("the field `{name}` must come here")));
            }
            fields.next_value_seed(Field(self.0, at))?;
        }
        match fields.next_key::<Key>()? {
            Some(key) => Err(Error::duplicate_field(FIELDS[key as usize])),
            None => Ok(()),
        }
    }
}

struct Field<'a, W: Loaded>(&'a mut Loader<W>, usize);
seed!(Field, |self, from| self.0.field(self.1, from));

struct Types<'a, W: Loaded>(&'a mut Loader<W>);

visitor! { Types, "a map from the names of types to their values",
    fn visit_map<A: MapAccess<'de>>(self, mut types: A) -> Result<(), A::Error> {
        let (loader, mut seen) = (self.0, vec![None; W::READERS.len()]);
        while let Some(name) = types.next_key::<String>()? {
            let resolved = loader.builder.resolve(&name);
            loader.name.clone_from(&name);
            match loader.check(resolved)? {
                Some(index) => {
                    if let Some(other) = seen[index as usize].replace(name) {
                        let message = format_args!("it stands for the same type as `{other}`");
                        return Err(Error::custom(message));
                    }
                    loader.index = index;
                    types.next_value_seed(Sections(loader))?;
                }
                None => drop(types.next_value::<IgnoredAny>()?),
            }
            loader.name.clear();
        }
        Ok(())
    }
}

struct Sections<'a, W: Loaded>(&'a mut Loader<W>);
seed!(Sections, |self, from| from.deserialize_map(self));

visitor! { Sections, "a map from places to values",
    fn visit_map<A: MapAccess<'de>>(self, mut sections: A) -> Result<(), A::Error> {
        let sort = self.0.builder.state.registry.entry(self.0.index).sort;
        while let Some(name) = sections.next_key::<String>()? {
            let suits = |section: &Section| match section {
                Section::Value => sort.is_single(),
                Section::Entities => matches!(sort, Sort::Attribute | Sort::Behavior),
                Section::Queued => !sort.is_single(),
                Section::Timed | Section::Outputs => matches!(sort, Sort::LocalEvent | Sort::GameEvent),
            };
            let found = Section::ALL.into_iter().filter(suits).find(|section| section.name() == name);
            let Some(section) = found else {
                let message = format_args!("a type of its sort ({sort:?}) has no `{name}`");
                return Err(Error::custom(message));
            };
            sections.next_value_seed(Values(self.0, section))?;
        }
        Ok(())
    }
}

struct Values<'a, W: Loaded>(&'a mut Loader<W>, Section);
seed!(Values, |self, from| match self.1 {
    Section::Value => Value(self.0, Destination::Slot(0)).deserialize(from),
    Section::Entities => {
        let readable = from.is_human_readable();
        from.deserialize_map(Column(self.0, readable))
    }
    _ => from.deserialize_seq(self),
});

visitor! { Values, "a list of values",
    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let (destination, count) = match self.1 {
            Section::Queued => (Destination::Queued, 0),
            Section::Timed => (Destination::Timed, 1),
            _ => {
                while list.next_element_seed(Output(self.0))?.is_some() {}
                return Ok(());
            }
        };
        while list.next_element_seed(Value(self.0, destination))?.is_some() {
            self.0.builder.found[self.0.index as usize][count] += 1;
        }
        Ok(())
    }
}

/// Its keys are entities if it is readable, and otherwise counts of the slots that are skipped.
struct Column<'a, W: Loaded>(&'a mut Loader<W>, bool);

visitor! { Column, "a map from entities to values",
    fn visit_map<A: MapAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let (Self(loader, readable), mut next) = (self, 0_u32);
        loop {
            let slots = &loader.builder.state.scene.slots;
            loader.entity = match readable {
                true => values.next_key()?,
                false => values.next_key()?.map(|gap| slots.entity(next.saturating_add(gap))),
            };
            let Some(entity) = loader.entity else { return Ok(()) };
            if !slots.contains(entity) {
                return Err(Error::custom("the entity is not alive"));
            }
            values.next_value_seed(Value(loader, Destination::Slot(entity.slot())))?;
            (next, loader.entity) = (entity.slot() + 1, None);
        }
    }
}

struct Output<'a, W: Loaded>(&'a mut Loader<W>);
seed!(Output, |self, from| from.deserialize_tuple(2, self));

visitor! { Output, "a target and an event",
    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<(), A::Error> {
        let target = pair.next_element()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        let event = pair.next_element_seed(Value(self.0, Destination::Output(target)))?;
        event.ok_or_else(|| Error::invalid_length(1, &self))
    }
}

struct Value<'a, W: Loaded>(&'a mut Loader<W>, Destination);
seed!(Value, |self, from| {
    let Loader { builder: Builder { state, migration, .. }, name, index, .. } = self.0;
    let from = &mut <dyn Erased>::erase(from);
    match (migration.rules.get(name), &W::READERS[*index as usize]) {
        (Some(Some((_, convert))), _) => convert(from, state, self.1),
        (_, Some(Reader(read))) => read(from, state, self.1),
        _ => Err(Error::custom("it does not implement `Deserialize`")),
    }
    .map_err(Error::custom)
});
