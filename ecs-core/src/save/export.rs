//! Copies of some entities. An export is a save of a world that has nothing else, and names its roots.

use super::api::{Loaded, Migrate, Reported, migrated, read};
use super::encoding::Encoding;
use super::error::{SaveError, SaveErrorKind};
use super::parcel::Parcel;
use super::proof::Packed;
use super::write::{Document, write};
use super::{compact, file};
use crate::base::entity::Entity;
use crate::engine::state::State;
use crate::engine::{build, schedule};
use crate::storage::values::Values;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt;
use std::path::Path;

/// A copy of some entities, which any world that lists their types can import.
///
/// It is kept in the compact format of a save, with a version and an integrity check, and is migrated
/// as a save is. serde sees those bytes, or in a readable format their hexadecimal digits.
#[derive(Clone, PartialEq, Eq)]
pub struct Export(Vec<u8>);

impl Export {
    /// Its bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.clone()
    }

    /// The export that [`to_bytes`](Self::to_bytes) gave `bytes` for.
    ///
    /// # Errors
    /// If they are something else, or are damaged. Types and values are checked by the import.
    pub fn from_bytes(bytes: impl AsRef<[u8]>) -> Result<Self, SaveError> {
        Self::checked(bytes.as_ref().to_vec())
    }

    fn checked(bytes: Vec<u8>) -> Result<Self, SaveError> {
        if !compact::claims(&bytes) {
            return Err(SaveError::new(SaveErrorKind::NotASave, "this is not an export"));
        }
        compact::open(&bytes)?;
        Ok(Self(bytes))
    }

    /// Writes it to `path`, which is replaced in one step.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        file::replace(path, &self.0).map_err(|error| SaveError::io("written", &error).at(path))
    }

    /// The export that was saved at `path`.
    ///
    /// # Errors
    /// If the file cannot be read, or as for [`from_bytes`](Self::from_bytes).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SaveError> {
        let bytes = std::fs::read(&path).map_err(|error| SaveError::io("read", &error));
        bytes.and_then(Self::checked).map_err(|error| error.at(path.as_ref()))
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Export({} bytes)", self.0.len())
    }
}

impl Serialize for Export {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match to.is_human_readable() {
            true => to.collect_str(&fmt::from_fn(|f| {
                self.0.iter().try_for_each(|it| write!(f, "{it:02x}"))
            })),
            false => to.serialize_bytes(&self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Export {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let bytes = match from.is_human_readable() {
            true => from.deserialize_any(Bytes),
            false => from.deserialize_byte_buf(Bytes),
        };
        Self::checked(bytes?).map_err(de::Error::custom)
    }
}

struct Bytes;

impl<'de> Visitor<'de> for Bytes {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an export")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.to_vec())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, bytes: A) -> Result<Vec<u8>, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(bytes))
    }

    fn visit_str<E: de::Error>(self, digits: &str) -> Result<Vec<u8>, E> {
        let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
        let bytes: Option<_> = (0..digits.len()).step_by(2).map(byte).collect();
        bytes.ok_or_else(|| {
            E::custom("the export is damaged: it is not pairs of hexadecimal digits")
        })
    }
}

/// `version` is that of the game.
pub(crate) fn export(
    state: &State,
    version: u32,
    entities: &[Entity],
) -> Result<Export, SaveError> {
    let mut alone = State::empty(state.registry);
    alone.entities.clock.time = state.entities.clock.time;
    let roots = Parcel::pack(state, entities, false)?.unpack(&mut alone, true)?;
    let mut document = Document::of(&alone, version);
    document.roots = Some(roots);
    write(document, &|_| false, Encoding::Compact).map(Export)
}

pub(crate) fn duplicate(state: &mut State, entity: Entity) -> Result<Entity, SaveError> {
    Ok(Parcel::pack(state, &[entity], true)?.unpack(state, false)?[0])
}

pub(crate) fn import<W: Loaded>(world: &mut W, export: &Export) -> Result<Vec<Entity>, SaveError> {
    let (state, mut roots) = (&mut world.__state_mut().state, Vec::new());
    let (mut alone, _) =
        migrated::<W>(|migrate| open(state, W::GAME_VERSION, migrate, export, &mut roots))?;
    take_in(state, &mut alone.__state_mut().state, roots)
}

/// The world in `export`. If a migration's hooks are to run on it, it has copies of the resources and
/// Systems of `running`.
fn open(
    running: &State,
    version: u32,
    migrate: &mut Migrate<'_>,
    export: &Export,
    roots: &mut Vec<Entity>,
) -> Reported<State> {
    let (registry, mut has_hooks) = (running.registry, false);
    let mut migrate = |version| {
        let rules = migrate(version);
        has_hooks = rules.has_hooks;
        rules
    };
    let (mut alone, ignored) = read(running, version, &mut migrate, &export.0, Some(roots))?;
    // No export is written with any, so none is carried out.
    if !alone.queue().is_empty() {
        return Err(SaveError::invalid("an export cannot have waiting requests"));
    }
    for (index, entry) in
        (0..).zip(&registry.entries).filter(|it| has_hooks && it.1.sort.is_single())
    {
        let value = running.columns[index as usize].get(0).expect("a world has all of these");
        let mut copy = Values::new(entry.value_type());
        if entry.is_transient {
            build::start(&mut alone, index);
            continue;
        } else if entry.value_type().can_clone() {
            copy.push_clone(value);
        } else {
            let copied =
                Packed::new(registry, index, value).and_then(|it| it.unpack(registry, &mut copy));
            copied.map_err(|problem| {
                SaveError::migration(format!("`{}`: {problem}", entry.name).into())
            })?;
        }
        build::store(&mut alone, index, 0, &mut copy);
    }
    Ok((alone, ignored))
}

/// Copies all the entities of `alone`, whose migration may have added some, to `state`.
fn take_in(
    state: &mut State,
    alone: &mut State,
    mut roots: Vec<Entity>,
) -> Result<Vec<Entity>, SaveError> {
    schedule::flush(alone).map_err(|error| SaveError::migration(error.into()))?;
    roots.retain(|&root| alone.contains(root));
    roots.extend(alone.entities.slots.living());
    Parcel::pack(alone, &roots, false)?.unpack(state, false)
}
