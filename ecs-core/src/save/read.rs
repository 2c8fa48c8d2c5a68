//! From the document to a world.
//!
//! Values go straight into a new world, which replaces the running one only once it is whole.

use super::api::Migrate;
use super::error::{SaveError, SaveErrorKind};
use super::restore::{Builder, Destination};
use super::write::check_names;
use super::{FIELDS, FORMAT, Section};
use crate::base::entity::Entity;
use crate::engine::state::State;
use crate::reflect::descriptor::{Descriptor, descriptors};
use crate::reflect::reader::{self, ReadError, Reader};
use serde::de::{self, DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer};
use std::fmt;

/// One load.
pub(super) struct Loader<'m> {
    builder: Builder,
    descriptors: &'static [&'static Descriptor],
    version: u32,
    migrate: &'m mut Migrate<'m>,
    /// The error that stopped it, which the format's own error type could carry only as text.
    failure: Option<SaveError>,
    /// The type that is being read, as the save calls it, and its index.
    name: String,
    index: u32,
    entity: Option<Entity>,
}

impl<'m> Loader<'m> {
    /// `state` is empty, and `version` is that of the game.
    pub(super) fn new(state: State, version: u32, migrate: &'m mut Migrate<'_>) -> Self {
        Self {
            descriptors: descriptors(state.registry),
            builder: Builder::new(state),
            version,
            migrate,
            failure: None,
            name: String::new(),
            index: 0,
            entity: None,
        }
    }

    pub(super) fn read(&mut self, from: Reader<'_, '_>) -> Result<(), ReadError> {
        from.deserialize_struct("Save", &FIELDS, Document(self))
    }

    /// The world, given what came of [`read`](Self::read). It must not run before this.
    pub(super) fn finish(mut self, read: Result<(), String>) -> Result<State, SaveError> {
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
        Ok(self.builder.state)
    }

    fn check<T, E: Error>(&mut self, result: Result<T, SaveError>) -> Result<T, E> {
        result.map_err(|error| E::custom(self.failure.insert(error)))
    }

    fn field<'de, D: Deserializer<'de>>(&mut self, at: usize, from: D) -> Result<(), D::Error> {
        let result = match at {
            0 => match u32::deserialize(from)? {
                0 => Err(SaveError::invalid("the save is in format 0, which does not exist")),
                1..=FORMAT => check_names(self.builder.state.registry).map_err(SaveError::invalid),
                format => Err(SaveError::newer_format(format)),
            },
            1 => self.migrate(u32::deserialize(from)?),
            2 => self.builder.restore(Deserialize::deserialize(from)?),
            _ => return from.deserialize_map(Types(self)),
        };
        self.check(result)
    }

    fn migrate(&mut self, version: u32) -> Result<(), SaveError> {
        if version > self.version {
            let own = self.version;
            let message = format!(
                "the save is from version {version} of the game, and this is version {own}; it needs a newer one"
            );
            return Err(SaveError::new(SaveErrorKind::Newer, message));
        }
        self.builder.rules = (self.migrate)(version);
        Ok(())
    }
}

/// Implements `Visitor` for a struct with a loader in it.
macro_rules! visitor {
    ($name:ident, $expected:literal, $($methods:tt)*) => {
        impl<'de> de::Visitor<'de> for $name<'_, '_> {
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
        impl<'de> DeserializeSeed<'de> for $name<'_, '_> {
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

struct Document<'a, 'm>(&'a mut Loader<'m>);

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

struct Field<'a, 'm>(&'a mut Loader<'m>, usize);
seed!(Field, |self, from| self.0.field(self.1, from));

struct Types<'a, 'm>(&'a mut Loader<'m>);

visitor! { Types, "a map from the names of types to their values",
    fn visit_map<A: MapAccess<'de>>(self, mut types: A) -> Result<(), A::Error> {
        let (mut seen, loader) = (vec![None; self.0.descriptors.len()], self.0);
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

struct Sections<'a, 'm>(&'a mut Loader<'m>);
seed!(Sections, |self, from| from.deserialize_map(self));

visitor! { Sections, "a map from places to values",
    fn visit_map<A: MapAccess<'de>>(self, mut sections: A) -> Result<(), A::Error> {
        let sort = self.0.builder.state.registry.entry(self.0.index).sort;
        while let Some(name) = sections.next_key::<String>()? {
            let suits = |section: &Section| match section {
                Section::Value => sort.is_single(),
                Section::Entities => sort.is_component(),
                Section::Queued => !sort.is_single(),
                Section::Timed | Section::Outputs => sort.is_event(),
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

struct Values<'a, 'm>(&'a mut Loader<'m>, Section);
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
        let destination = match self.1 {
            Section::Queued => Destination::Queued,
            Section::Timed => Destination::Timed,
            _ => {
                while list.next_element_seed(Output(self.0))?.is_some() {}
                return Ok(());
            }
        };
        while list.next_element_seed(Value(self.0, destination))?.is_some() {}
        Ok(())
    }
}

/// Its keys are entities if it is readable, and otherwise counts of the slots that are skipped.
struct Column<'a, 'm>(&'a mut Loader<'m>, bool);

visitor! { Column, "a map from entities to values",
    fn visit_map<A: MapAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let (Self(loader, readable), mut next) = (self, 0_u32);
        loop {
            let slots = &loader.builder.state.entities.slots;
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

struct Output<'a, 'm>(&'a mut Loader<'m>);
seed!(Output, |self, from| from.deserialize_tuple(2, self));

visitor! { Output, "a target and an event",
    fn visit_seq<A: SeqAccess<'de>>(self, mut pair: A) -> Result<(), A::Error> {
        let target = pair.next_element()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        let event = pair.next_element_seed(Value(self.0, Destination::Output(target)))?;
        event.ok_or_else(|| Error::invalid_length(1, &self))
    }
}

struct Value<'a, 'm>(&'a mut Loader<'m>, Destination);
seed!(Value, |self, from| {
    let Loader { builder, descriptors, name, index, .. } = self.0;
    let value = &mut builder.read[*index as usize];
    match (builder.rules.successors.get(name), descriptors[*index as usize].reading) {
        (Some(Some((_, convert))), _) => reader::erase(from, &mut |from| convert(from, value))?,
        (_, Some(reading)) => reading.read(from, value)?,
        _ => return Err(Error::custom("it does not implement `Deserialize`")),
    }
    builder.put(*index, self.1).map_err(Error::custom)
});
