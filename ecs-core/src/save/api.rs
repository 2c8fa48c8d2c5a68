//! The methods of worlds that derive `Serialize` or `Deserialize`.

use super::checksum;
use super::compare::{self, Difference};
use super::encoding::Encoding;
use super::error::SaveError;
#[cfg(doc)]
use super::error::SaveErrorKind;
use super::ignored::IgnoredField;
use super::migration::{Migration, Rules, Versioned};
use super::proof::IsMigrated;
use super::read::Loader;
use super::trail::Notes;
use super::write::{Document, write};
use super::{compact, file, text};
use crate::base::entity::Entity;
use crate::engine::schema::TypedState;
use crate::engine::state::State;
use crate::reflect::reader;
use crate::world::snapshot;
use serde::{Deserializer, Serializer};
use std::path::Path;

/// Implemented for a world that derives `Serialize`.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` has no checksum and cannot be saved",
    note = "put `#[derive(Serialize)]` below its `#[world]`"
)]
pub trait Saved: Versioned {}

/// Implemented for a world that derives `Deserialize`.
#[diagnostic::on_unimplemented(
    message = "the world `{Self}` cannot load a save",
    note = "put `#[derive(Deserialize)]` below its `#[world]`"
)]
pub trait Loaded: Versioned {}

/// The methods of a world with `#[derive(Serialize)]` below its `#[world]`.
///
/// They cover all that decides how the world goes on, except the types under `transient`.
pub trait Save: Saved {
    /// A hash of the whole state. Equal states have equal checksums on any platform, build and
    /// number of threads, whatever the order of the world's lists.
    ///
    /// Values are hashed through their `Serialize`. All NaNs count as one value, `-0.0` counts as
    /// `0.0`, and the order of a map's entries does not count. The order of a `HashSet` does, so use
    /// a `BTreeSet`. The counts of [`dropped`](crate::World::dropped) are left out.
    fn checksum(&self) -> u64 {
        checksum::checksum(&self.__state().state)
    }

    /// The first thing that makes the checksums of the two worlds differ: the lowest entity and
    /// its first type by name, or else a resource or System, or else the library's own state.
    fn difference(&self, other: &Self) -> Option<Difference> {
        compare::difference(&self.__state().state, &other.__state().state)
    }

    /// A save in the compact format, which has a version and an integrity check.
    ///
    /// Like the other ways to save, it reads each value back, and refuses one that would not load.
    ///
    /// # Errors
    /// [`SaveErrorKind::Unsaveable`].
    fn to_bytes(&self) -> Result<Vec<u8>, SaveError> {
        to_bytes(&self.__state().state, Self::GAME_VERSION, &is_migrated::<Self>)
    }

    /// A save in RON, to read, compare or edit. It has no integrity check.
    ///
    /// # Errors
    /// [`SaveErrorKind::Unsaveable`].
    fn to_text(&self) -> Result<String, SaveError> {
        to_text(&self.__state().state, Self::GAME_VERSION, &is_migrated::<Self>)
    }

    /// Writes a save to `path`: in RON if its extension is `ron`, otherwise in the compact format.
    ///
    /// The file is replaced in one step, so a crash or a full disk keeps the old save.
    ///
    /// # Errors
    /// [`SaveErrorKind::Io`] or [`SaveErrorKind::Unsaveable`].
    fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        save(&self.__state().state, Self::GAME_VERSION, &is_migrated::<Self>, path.as_ref())
    }
}

impl<W: Saved> Save for W {}

/// The methods of a world with `#[derive(Deserialize)]` below its `#[world]`.
pub trait Load: Loaded {
    /// Becomes the world that was saved at `path`, in either format.
    ///
    /// Guards constrain the values, and no handler runs. The world keeps its transient resources and
    /// Systems, and its threads. See [`Migrate`](crate::Migrate) for the saves of earlier versions.
    ///
    /// # Errors
    /// Any [`SaveErrorKind`] but `Unsaveable`. The world is then as it was.
    fn load(&mut self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        load_file(path.as_ref(), &mut |bytes| load(self, bytes)).map(drop)
    }

    /// As [`load`](Self::load), from what [`to_bytes`](Save::to_bytes) or
    /// [`to_text`](Save::to_text) returned.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    fn load_bytes(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), SaveError> {
        load(self, bytes.as_ref()).map(drop)
    }
}

impl<W: Loaded> Load for W {}

pub fn serialize<W: Saved, S: Serializer>(world: &W, to: S) -> Result<S::Ok, S::Error> {
    erased_serde::serialize(Document::of(&world.__state().state, W::GAME_VERSION).erased(), to)
}

pub fn deserialize<'de, W: Loaded, D: Deserializer<'de>>(from: D) -> Result<W, D::Error> {
    let loaded = migrated(|migrate| {
        let mut loader = Loader::new(State::empty(W::__registry()), W::GAME_VERSION, migrate, None);
        let read = reader::erase(from, &mut |from| loader.read(from));
        loader.finish(read.map_err(|error| error.to_string()), None)
    });
    loaded.map(|(world, _)| world).map_err(serde::de::Error::custom)
}

/// A result, with the fields that were ignored on the way to it.
pub(super) type Reported<T> = Result<(T, Vec<IgnoredField>), SaveError>;

pub(super) fn load<W: Loaded>(world: &mut W, bytes: &[u8]) -> Result<Vec<IgnoredField>, SaveError> {
    let state = &mut world.__state_mut().state;
    let (mut loaded, ignored) =
        migrated::<W>(|migrate| read(state, W::GAME_VERSION, migrate, bytes, None))?;
    keep_transient(state, &mut loaded.__state_mut().state);
    *world = loaded;
    Ok(ignored)
}

/// Gives the rules for a save of some version of the game.
pub(super) type Migrate<'a> = dyn FnMut(u32) -> Rules + 'a;

/// The world that `read` reads under the rules of its migration, after that migration's hooks.
pub(super) fn migrated<W: Loaded>(
    read: impl FnOnce(&mut Migrate<'_>) -> Reported<State>,
) -> Reported<W> {
    let mut hooks = Vec::new();
    let (state, ignored) = read(&mut |version| {
        let mut migration = Migration::new(version);
        W::MIGRATE(&mut migration);
        hooks = migration.hooks;
        migration.rules.has_hooks = !hooks.is_empty();
        migration.rules
    })?;
    let mut world = W::__wrap(TypedState::new(state));
    for hook in hooks {
        hook(&mut world).map_err(SaveError::migration)?;
    }
    Ok((world, ignored))
}

/// Whether the world's migration takes over the type `name` even in a save of today's version.
fn is_migrated<W: Versioned>(name: &str) -> bool {
    let mut migration = Migration::new(W::GAME_VERSION);
    W::MIGRATE(&mut migration);
    migration.rules.successors.contains_key(name)
}

// What does not depend on the world's type is down here, so that it is compiled once.

fn to_bytes(
    state: &State,
    version: u32,
    is_migrated: IsMigrated<'_>,
) -> Result<Vec<u8>, SaveError> {
    write(Document::of(state, version), is_migrated, Encoding::Compact)
}

/// A save that only this run of the game will read, with [`unpack`].
pub(crate) fn pack(state: &State) -> Result<Vec<u8>, SaveError> {
    to_bytes(state, 0, &|_| false)
}

/// The world that [`pack`] made `bytes` of, with the content of `running`. No migration has a say.
pub(crate) fn unpack(running: &State, bytes: &[u8]) -> Result<State, SaveError> {
    read(running, 0, &mut |_| Rules::default(), bytes, None).map(|(state, _)| state)
}

fn to_text(state: &State, version: u32, is_migrated: IsMigrated<'_>) -> Result<String, SaveError> {
    let bytes = write(Document::of(state, version), is_migrated, Encoding::Ron)?;
    Ok(String::from_utf8(bytes).expect("RON is text"))
}

fn save(
    state: &State,
    version: u32,
    is_migrated: IsMigrated<'_>,
    path: &Path,
) -> Result<(), SaveError> {
    let readable = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    let encoding = if readable { Encoding::Ron } else { Encoding::Compact };
    let replace = |bytes: Vec<u8>| {
        file::replace(path, &bytes).map_err(|error| SaveError::io("written", &error))
    };
    write(Document::of(state, version), is_migrated, encoding)
        .and_then(replace)
        .map_err(|error| error.at(path))
}

type LoadBytes<'a> = dyn FnMut(&[u8]) -> Result<Vec<IgnoredField>, SaveError> + 'a;

pub(super) fn load_file(
    path: &Path,
    load: &mut LoadBytes<'_>,
) -> Result<Vec<IgnoredField>, SaveError> {
    let bytes = std::fs::read(path).map_err(|error| SaveError::io("read", &error));
    bytes.and_then(|bytes| load(&bytes)).map_err(|error| error.at(path))
}

/// The world that `bytes` hold, with the content and the threads of `running`. With a place for its
/// `roots` it is an export, and has no resources or Systems.
pub(super) fn read(
    running: &State,
    version: u32,
    migrate: &mut Migrate<'_>,
    bytes: &[u8],
    roots: Option<&mut Vec<Entity>>,
) -> Reported<State> {
    let encoding = if compact::claims(bytes) { Encoding::Compact } else { Encoding::Ron };
    let notes = Notes::default();
    let mut loader =
        Loader::new(snapshot::like(running), version, migrate, Some((encoding, &notes)));
    let read = match encoding {
        Encoding::Compact => {
            compact::read(compact::open(bytes)?, &notes, &mut |it| loader.read(it))
        }
        Encoding::Ron => text::read(&text::open(bytes)?, &notes, &mut |from| loader.read(from)),
    };
    loader.finish(read, roots)
}

/// Moves the transient resources and Systems of `running` to `loaded`, which is of its type.
fn keep_transient(running: &mut State, loaded: &mut State) {
    assert!(std::ptr::eq(running.registry, loaded.registry));
    for index in snapshot::transient_types(running) {
        if running.registry.entry(index).sort.is_single() {
            std::mem::swap(
                &mut running.columns[index as usize],
                &mut loaded.columns[index as usize],
            );
        }
    }
}
