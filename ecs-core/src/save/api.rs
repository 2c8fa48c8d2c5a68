//! The methods of worlds that derive `Serialize` or `Deserialize`.

use super::compare::{self, Difference};
use super::error::SaveError;
#[cfg(doc)]
use super::error::SaveErrorKind;
use super::read::{Keeper, Loaded, Loader};
use super::write::{Saved, write};
use super::{compact, file, text};
use erased_serde::Deserializer as Erased;
use std::path::Path;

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
        compare::checksum(self)
    }

    /// The first thing that makes the checksums of the two worlds differ: the lowest entity and
    /// its first type by name, or else a resource or System, or else the library's own state.
    fn difference(&self, other: &Self) -> Option<Difference> {
        compare::difference(self, other)
    }

    /// A save in the compact format, which has a version and an integrity check.
    ///
    /// # Errors
    /// [`SaveErrorKind::Unsaveable`].
    fn to_bytes(&self) -> Result<Vec<u8>, SaveError> {
        write(self, |view| compact::write(view))
    }

    /// A save in RON, to read, compare or edit. It has no integrity check.
    ///
    /// # Errors
    /// [`SaveErrorKind::Unsaveable`].
    fn to_text(&self) -> Result<String, SaveError> {
        write(self, |view| text::write(view))
    }

    /// Writes a save to `path`: in RON if its extension is `ron`, otherwise in the compact format.
    ///
    /// The file is replaced in one step, so a crash or a full disk keeps the old save.
    ///
    /// # Errors
    /// [`SaveErrorKind::Io`] or [`SaveErrorKind::Unsaveable`].
    fn save(&self, path: impl AsRef<Path>) -> Result<(), SaveError> {
        let path = path.as_ref();
        let readable =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
        let bytes = if readable { self.to_text().map(String::into_bytes) } else { self.to_bytes() };
        let replace = |bytes: Vec<u8>| {
            file::replace(path, &bytes).map_err(|error| SaveError::io("written", &error))
        };
        bytes.and_then(replace).map_err(|error| error.at(path))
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
        let path = path.as_ref();
        let bytes = std::fs::read(path).map_err(|error| SaveError::io("read", &error));
        bytes.and_then(|bytes| self.load_bytes(bytes)).map_err(|error| error.at(path))
    }

    /// As [`load`](Self::load), from what [`to_bytes`](Save::to_bytes) or
    /// [`to_text`](Save::to_text) returned.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    fn load_bytes(&mut self, bytes: impl AsRef<[u8]>) -> Result<(), SaveError> {
        load(self, bytes.as_ref())
    }
}

impl<W: Loaded> Load for W {}

fn load<W: Loaded>(world: &mut W, bytes: &[u8]) -> Result<(), SaveError> {
    let mut loader = Loader::<W>::new();
    loader.builder.state.take_settings(world.__state());
    #[cfg(feature = "definitions")]
    loader.builder.state.mail().shelf.clone_from(&world.__state_mut().mail().shelf);
    let read = if compact::claims(bytes) {
        let mut decoder = compact::open(bytes)?;
        let read = loader.read(&mut <dyn Erased>::erase(&mut decoder));
        read.map_err(|error| error.to_string())
            .and_then(|()| decoder.end().map_err(|problem| problem.to_string()))
    } else {
        text::read(&text::open(bytes)?, |from| loader.read(from))
    };
    let mut loaded = loader.finish(read)?;
    W::KEEPERS.iter().for_each(|Keeper(swap)| swap(world.__state_mut(), loaded.__state_mut()));
    *world = loaded;
    Ok(())
}
