//! Loading, with a report of the fields that were left out.

use super::api::{Loaded, load, load_file};
use super::error::SaveError;
use std::fmt;
use std::path::Path;

/// A field that a save has and its type does not. Its values were not loaded.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IgnoredField {
    /// The name of the type in the save.
    pub name: String,
    /// The way to the field through other fields and variants, such as `shield.Kite.weight`.
    pub field: String,
    /// How often it was met.
    pub count: u64,
}

impl fmt::Display for IgnoredField {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, field, count } = self;
        let values = if *count == 1 { "value was" } else { "values were" };
        write!(f, "`{name}` has no field `{field}`, so {count} saved {values} not loaded")
    }
}

/// The methods of [`Load`](crate::Load), each with a report of what the load ignored.
///
/// A field that was renamed without `#[serde(alias)]`, and that has a default, loses its value
/// without an error. It shows here. serde does not tell what it passes over inside a tagged,
/// untagged or flattened type.
pub trait LoadReporting: Loaded {
    /// As [`load`](crate::Load::load). Returns the ignored fields, by type and then by field.
    ///
    /// # Errors
    /// As for `load`.
    fn load_reporting(&mut self, path: impl AsRef<Path>) -> Result<Vec<IgnoredField>, SaveError> {
        load_file(path.as_ref(), &mut |bytes| load(self, bytes))
    }

    /// As [`load_bytes`](crate::Load::load_bytes). Returns the ignored fields.
    ///
    /// # Errors
    /// As for `load_bytes`.
    fn load_bytes_reporting(
        &mut self,
        bytes: impl AsRef<[u8]>,
    ) -> Result<Vec<IgnoredField>, SaveError> {
        load(self, bytes.as_ref())
    }
}

impl<W: Loaded> LoadReporting for W {}
