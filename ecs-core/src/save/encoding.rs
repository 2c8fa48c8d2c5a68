//! The two encodings, as far as they are used alike.

use super::trail::Notes;
use super::{compact, text};
use crate::reflect::reader::{Read, ReadError, Reader};
use erased_serde::Serialize;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Compact,
    Ron,
}

impl Encoding {
    /// One value on its own. It may nest only as deep as it could inside a document.
    pub(super) fn write_value(self, value: &dyn Serialize) -> Result<Vec<u8>, String> {
        match self {
            Self::Compact => compact::write_value(value).map_err(|problem| problem.to_string()),
            Self::Ron => text::write_value(value).map(String::into_bytes),
        }
    }

    /// Runs `read` on what `write_value` has made.
    pub(super) fn read_value<'de>(
        self,
        bytes: &'de [u8],
        notes: &'de Notes,
        read: &mut Read<'_, 'de>,
    ) -> Result<(), String> {
        match self {
            Self::Compact => compact::read(bytes, notes, read),
            Self::Ron => text::read(str::from_utf8(bytes).expect("it was a string"), notes, read),
        }
    }

    /// Runs `read` on one of a game's values. In RON it may take several attempts.
    pub(super) fn attempt<'de>(
        self,
        from: Reader<'_, 'de>,
        read: &mut Read<'_, 'de>,
    ) -> Result<(), ReadError> {
        match self {
            Self::Compact => read(from),
            Self::Ron => text::attempt(from, read),
        }
    }
}
