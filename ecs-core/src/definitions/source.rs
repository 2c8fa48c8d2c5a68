//! Where definitions come from.

use ecs_format::file::File;
use ecs_format::folder;
use std::path::{Path, PathBuf};

/// Some definition files, for [`load_definitions`](super::Definitions::load_definitions).
#[derive(Clone, Debug)]
pub struct Source(Origin);

/// The name and the bytes of each file.
pub(crate) type Embedded = &'static [(&'static str, &'static [u8])];

#[derive(Clone, Debug)]
enum Origin {
    Path(PathBuf),
    Bytes(String, Vec<u8>),
    Embedded(Embedded),
}

/// What tells that a source has been loaded before: any one of these.
#[derive(Clone)]
pub(crate) struct Identity(pub(super) Vec<Mark>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Mark {
    /// A path that is made absolute, and one with links followed. Either may stay while the other
    /// changes.
    Absolute(PathBuf),
    Real(PathBuf),
    Name(String),
    Embedded,
}

impl Source {
    /// A file, or a folder with all the definition files in it and in its subfolders. Nothing is
    /// read until it is loaded.
    pub fn path(path: impl AsRef<Path>) -> Self {
        Self(Origin::Path(path.as_ref().to_owned()))
    }

    /// One file's contents, as a string or as bytes. `name` is for messages, and its extension
    /// gives the format: `"enemies.toml"`.
    pub fn text(name: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self(Origin::Bytes(name.into(), contents.into()))
    }

    pub(crate) fn embedded(files: Embedded) -> Self {
        Self(Origin::Embedded(files))
    }

    pub(crate) fn read(self) -> (Identity, Vec<File>) {
        match self.0 {
            Origin::Path(path) => {
                let files = folder::read(&path, &path.to_string_lossy());
                let absolute = std::path::absolute(&path).unwrap_or(path);
                let real = absolute.canonicalize().unwrap_or_else(|_| absolute.clone());
                (
                    Identity(vec![Mark::Absolute(absolute), Mark::Real(real)]),
                    files.into_iter().map(|found| found.1).collect(),
                )
            }
            Origin::Bytes(name, bytes) => {
                (Identity(vec![Mark::Name(name.clone())]), vec![File::decode(name, &bytes)])
            }
            Origin::Embedded(files) => {
                let files = files.iter().map(|&(name, bytes)| File::decode(name.to_owned(), bytes));
                (Identity(vec![Mark::Embedded]), files.collect())
            }
        }
    }
}
