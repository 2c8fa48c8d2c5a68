//! What saving and loading can fail with.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fmt, io};

/// Why a world could not be saved or loaded, or entities copied. The world, and any earlier save, are as they were.
#[derive(Debug)]
pub struct SaveError {
    kind: SaveErrorKind,
    path: Option<PathBuf>,
    message: String,
    io: Option<io::ErrorKind>,
}

/// What sort of [`SaveError`] it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveErrorKind {
    /// The file could not be read or written.
    Io,
    /// The data is in neither of the formats of a save, or is not the export or the replay that was asked for.
    NotASave,
    /// The save is cut short, or fails its integrity check.
    Damaged,
    /// It was written by a later version of the game, or in a later version of the format.
    Newer,
    /// It holds a type that the world does not list and that its migration does not mention.
    UnknownType,
    /// It holds a value that its type cannot read, or describes a world that cannot exist.
    Invalid,
    /// A hook given to [`Migration::then`](crate::Migration::then) failed.
    Migration,
    /// A value's `Serialize` failed, a value nests too deeply or would not load as it is, or two
    /// types have one name.
    Unsaveable,
    /// An entity that was to be exported or duplicated is not alive.
    Dead,
}

impl SaveError {
    /// What sort of error it is.
    pub fn kind(&self) -> SaveErrorKind {
        self.kind
    }

    /// For [`SaveErrorKind::Io`], what the system reported: `NotFound` if there is no save yet.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io
    }

    pub(super) fn new(kind: SaveErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, path: None, message: message.to_string(), io: None }
    }

    pub(super) fn invalid(message: impl fmt::Display) -> Self {
        Self::new(SaveErrorKind::Invalid, message)
    }

    pub(super) fn io(doing: &str, error: &io::Error) -> Self {
        Self::io_of("save", doing, error)
    }

    pub(super) fn io_of(noun: &str, doing: &str, error: &io::Error) -> Self {
        let message = format_args!("the {noun} could not be {doing}: {error}");
        Self { io: Some(error.kind()), ..Self::new(SaveErrorKind::Io, message) }
    }

    pub(super) fn migration(error: Box<dyn Error>) -> Self {
        Self::new(SaveErrorKind::Migration, error).within("the save's migration failed")
    }

    pub(super) fn newer_format(format: u32) -> Self {
        let known = super::FORMAT;
        Self::new(
            SaveErrorKind::Newer,
            format_args!(
                "the save is in format {format}, and this build reads up to format {known}; \
                 it needs a newer version of the game"
            ),
        )
    }

    /// Puts `place` before the message.
    pub(crate) fn within(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn at(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        f.write_str(&self.message)
    }
}

impl Error for SaveError {}
