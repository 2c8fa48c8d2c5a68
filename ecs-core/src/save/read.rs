//! From the document to a world.
//!
//! Values go straight into a new world, which replaces the running one only once it is whole.

use super::api::Migrate;
use super::encoding::Encoding;
use super::error::{SaveError, SaveErrorKind};
use super::ignored::IgnoredField;
use super::restore::{Builder, Destination, Successors};
use super::topics;
use super::trail::Notes;
use super::write::check_names;
use super::{FIELDS, FORMAT, PLAIN, Section};
use crate::base::entity::Entity;
use crate::engine::state::State;
use crate::reflect::descriptor::{Descriptor, descriptors};
use crate::reflect::reader::{Compound, Entries, Hint, ReadError, Reader};
use serde::Deserialize;
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess};
use std::collections::BTreeMap;

type Read = Result<(), ReadError>;

/// One load.
pub(super) struct Loader<'m> {
    builder: Builder,
    descriptors: &'static [&'static Descriptor],
    version: u32,
    migrate: &'m mut Migrate<'m>,
    /// `None` for a format of the game's own choice.
    own_format: Option<(Encoding, &'m Notes)>,
    /// The error that stopped it, which the format's own error type could carry only as text.
    failure: Option<SaveError>,
    /// The type that is being read, as the save calls it, and what it has become.
    name: String,
    successors: Successors,
    is_plain: bool,
    entity: Option<Entity>,
    /// Counts by type and field.
    ignored: BTreeMap<(String, String), u64>,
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

impl<'m> Loader<'m> {
    /// `state` is empty, and `version` is that of the game.
    pub(super) fn new(
        state: State,
        version: u32,
        migrate: &'m mut Migrate<'_>,
        own_format: Option<(Encoding, &'m Notes)>,
    ) -> Self {
        Self {
            descriptors: descriptors(state.registry),
            builder: Builder::new(state),
            version,
            migrate,
            own_format,
            failure: None,
            name: String::new(),
            successors: Successors::default(),
            is_plain: false,
            entity: None,
            ignored: BTreeMap::new(),
        }
    }

    pub(super) fn read(&mut self, from: Reader<'_, '_>) -> Read {
        from.compound(Hint::Struct("Save", &FIELDS), "a save", &mut |mut fields| {
            for (at, name) in FIELDS.into_iter().enumerate() {
                match &mut fields {
                    Compound::Items(items) => {
                        if !items.read_next(&mut |from| self.field(at, from))? {
                            return Err(Error::missing_field(name));
                        }
                    }
                    Compound::Entries(entries) => {
                        if entries.next_key::<Key>()?.is_none_or(|key| key as usize != at) {
                            let message = format_args!("the field `{name}` must come here");
                            return Err(Error::custom(message));
                        }
                        entries.read_value(&mut |from| self.field(at, from))?;
                    }
                }
            }
            let Compound::Entries(mut entries) = fields else { return Ok(()) };
            let extra = entries.next_key::<Key>()?;
            extra.map_or(Ok(()), |key| Err(Error::duplicate_field(FIELDS[key as usize])))
        })
    }

    /// The world and what was ignored, given what came of [`read`](Self::read). The world must not
    /// run before this.
    pub(super) fn finish(
        mut self,
        read: Result<(), String>,
        roots: Option<&mut Vec<Entity>>,
    ) -> Result<(State, Vec<IgnoredField>), SaveError> {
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
        self.builder.finish(roots)?;
        let report = |((name, field), count)| IgnoredField { name, field, count };
        Ok((self.builder.state, self.ignored.into_iter().map(report).collect()))
    }

    fn check<T>(&mut self, result: Result<T, SaveError>) -> Result<T, ReadError> {
        result.map_err(|error| Error::custom(self.failure.insert(error)))
    }

    fn field(&mut self, at: usize, from: Reader<'_, '_>) -> Read {
        let result = match at {
            0 => match u32::deserialize(from)? {
                0 => Err(SaveError::invalid("the save is in format 0, which does not exist")),
                1..=FORMAT => check_names(self.builder.state.registry).map_err(SaveError::invalid),
                format => Err(SaveError::newer_format(format)),
            },
            1 => self.migrate(u32::deserialize(from)?),
            2 => self.builder.restore(Deserialize::deserialize(from)?),
            _ => {
                let expected = "a map from the names of types to their values";
                return from.entries(expected, &mut |types| self.types(types));
            }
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

    fn types(&mut self, mut types: Entries<'_, '_>) -> Read {
        let mut seen = vec![None; self.descriptors.len()];
        while let Some(name) = types.next_key::<String>()? {
            if name == topics::NAME {
                let amended = self.builder.add_topics(types.next_value()?);
                self.check(amended)?;
                continue;
            }
            let resolved = self.builder.resolve(&name);
            (self.name, self.is_plain) = (name, false);
            self.successors = self.check(resolved)?;
            // Only a part that is split off may join the values that its type has under another name.
            if let [index] = *self.successors.kept
                && self.successors.split.is_none()
                && let Some(other) = seen[index as usize].replace(self.name.clone())
            {
                return Err(Error::custom(format_args!(
                    "it stands for the same type as `{other}`"
                )));
            }
            if self.successors.kept.is_empty()
                && !self.builder.rules.takers.contains_key(&self.name)
            {
                types.next_value::<IgnoredAny>()?;
                self.own_format.inspect(|(_, notes)| notes.ignored.borrow_mut().clear());
            } else {
                let expected = "a map from places to values";
                types
                    .read_value(&mut |from| from.entries(expected, &mut |it| self.sections(it)))?;
            }
            self.name.clear();
        }
        Ok(())
    }

    fn sections(&mut self, mut sections: Entries<'_, '_>) -> Read {
        while let Some(name) = sections.next_key::<String>()? {
            if name == PLAIN {
                self.is_plain = sections.next_value()?;
                continue;
            }
            let section = Section::ALL.into_iter().find(|section| section.name() == name);
            for &index in &self.successors.kept {
                let sort = self.builder.state.registry.entry(index).sort;
                if section.is_none_or(|section| !section.suits(sort)) {
                    let message = format_args!("a type of its sort ({sort:?}) has no `{name}`");
                    return Err(Error::custom(message));
                }
            }
            match section.filter(|_| !self.successors.kept.is_empty()) {
                Some(section) => sections.read_value(&mut |from| self.section(section, from))?,
                None if section == Some(Section::Entities) => {
                    sections.read_value(&mut |from| self.section(Section::Entities, from))?;
                }
                None if section == Some(Section::Queued) => {
                    sections.next_value::<IgnoredAny>()?;
                    self.own_format.inspect(|(_, notes)| notes.ignored.borrow_mut().clear());
                }
                None => return Err(Error::custom("only an Attribute or a Behavior can be taken")),
            }
        }
        Ok(())
    }

    fn section(&mut self, section: Section, from: Reader<'_, '_>) -> Read {
        match section {
            Section::Value => self.value(Destination::Slot(0), from),
            Section::Entities => {
                let is_readable = serde::Deserializer::is_human_readable(&from);
                let expected = "a map from entities to values";
                from.entries(expected, &mut |values| self.column(values, is_readable))
            }
            _ => from.items(Hint::Seq, "a list of values", &mut |mut list| {
                let mut read = |from: Reader<'_, '_>| match section {
                    Section::Queued => self.value(Destination::Queued, from),
                    Section::Timed => self.value(Destination::Timed, from),
                    Section::Links => self.link(from),
                    _ => self.output(from),
                };
                while list.read_next(&mut read)? {}
                Ok(())
            }),
        }
    }

    /// Its keys are entities if it is readable, and otherwise counts of the slots that are skipped.
    fn column(&mut self, mut values: Entries<'_, '_>, is_readable: bool) -> Read {
        let mut next = 0_u32;
        loop {
            let slots = &self.builder.state.entities.slots;
            self.entity = match is_readable {
                true => values.next_key()?,
                false => values.next_key()?.map(|gap| slots.entity(next.saturating_add(gap))),
            };
            let Some(entity) = self.entity else { return Ok(()) };
            if !slots.contains(entity) {
                return Err(Error::custom("the entity is not alive"));
            }
            values.read_value(&mut |from| self.value(Destination::Slot(entity.slot()), from))?;
            (next, self.entity) = (entity.slot() + 1, None);
        }
    }

    fn output(&mut self, from: Reader<'_, '_>) -> Read {
        const EXPECTED: &str = "a target and an event";
        from.items(Hint::Tuple(2), EXPECTED, &mut |mut pair| {
            let target = pair.next_element()?.ok_or_else(|| Error::invalid_length(0, &EXPECTED))?;
            let found =
                pair.read_next(&mut |from| self.value(Destination::Output(target), from))?;
            if found { Ok(()) } else { Err(Error::invalid_length(1, &EXPECTED)) }
        })
    }

    fn link(&mut self, from: Reader<'_, '_>) -> Read {
        const EXPECTED: &str = "a source, a target and a value";
        from.items(Hint::Tuple(3), EXPECTED, &mut |mut three| {
            let mut end = |at| -> Result<Entity, ReadError> {
                three.next_element()?.ok_or_else(|| Error::invalid_length(at, &EXPECTED))
            };
            let ends = [end(0)?, end(1)?];
            self.entity = Some(ends[0]);
            let found = three.read_next(&mut |from| self.value(Destination::Link(ends), from))?;
            self.entity = None;
            if found { Ok(()) } else { Err(Error::invalid_length(2, &EXPECTED)) }
        })
    }

    fn value(&mut self, to: Destination, from: Reader<'_, '_>) -> Read {
        let Self { builder: Builder { rules, read, .. }, descriptors, name, successors, .. } = self;
        let (rule, entity) = (rules.successors.get(name), self.entity.unwrap_or(Entity::DEAD));
        let mut read = |from: Reader<'_, '_>| {
            let Some(index) = successors.kept.first().map(|&index| index as usize) else {
                return rules.takers[name](from, entity);
            };
            match (rule, descriptors[index].reading) {
                (Some(Some(conversion)), _) => (conversion.read)(from, read),
                (_, Some(reading)) => reading.read_from(from, &mut read[index]),
                _ => Err(Error::custom("it does not implement `Deserialize`")),
            }
        };
        let Some((encoding, notes)) = self.own_format else {
            read(from)?;
            return self.builder.put_all(&self.successors, to).map_err(Error::custom);
        };
        notes.is_plain.set(self.is_plain);
        encoding.attempt(from, &mut read)?;
        notes.is_plain.set(false);
        for path in notes.ignored.borrow_mut().drain(..) {
            // Each path starts at the field `types`.
            let field = path.split_once('.').map_or("", |(_, field)| field).to_owned();
            *self.ignored.entry((self.name.clone(), field)).or_default() += 1;
        }
        self.builder.put_all(&self.successors, to).map_err(Error::custom)
    }
}
