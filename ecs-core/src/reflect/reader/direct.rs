//! Reading the lists and maps of the library's own documents, whose items stay [`Reader`]s.

use super::{Entries, Found, Hint, Items, Name, Read, ReadError, Reader, Result, Visit};
use serde::de::{Error, Unexpected};
use std::fmt;

pub(crate) enum Compound<'a, 'de> {
    Items(Items<'a, 'de>),
    Entries(Entries<'a, 'de>),
}

type ReadCompound<'a, 'de> = dyn FnMut(Compound<'_, 'de>) -> Result + 'a;

/// What it expects, in words, and what reads that.
struct Expecting<'a, 'b, 'de>(Name, &'a mut ReadCompound<'b, 'de>);

impl<'de> Visit<'de> for Expecting<'_, '_, 'de> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }

    fn visit(&mut self, found: Found<'_, 'de>) -> Result {
        match found {
            Found::Seq(items) => self.1(Compound::Items(items)),
            Found::Map(entries) => self.1(Compound::Entries(entries)),
            other => Err(other.refuse(self)),
        }
    }
}

impl<'de> Reader<'_, 'de> {
    /// Asks for what `hint` says, which is `expected` in words, and gives it to `read`.
    pub(crate) fn compound(
        self,
        hint: Hint,
        expected: Name,
        read: &mut ReadCompound<'_, 'de>,
    ) -> Result {
        self.0.read(hint, &mut Expecting(expected, read))
    }

    /// As `compound`, for a list.
    pub(crate) fn items(
        self,
        hint: Hint,
        expected: Name,
        read: &mut dyn FnMut(Items<'_, 'de>) -> Result,
    ) -> Result {
        self.compound(hint, expected, &mut |found| match found {
            Compound::Items(items) => read(items),
            Compound::Entries(_) => Err(ReadError::invalid_type(Unexpected::Map, &expected)),
        })
    }

    /// As `compound`, for a map.
    pub(crate) fn entries(
        self,
        expected: Name,
        read: &mut dyn FnMut(Entries<'_, 'de>) -> Result,
    ) -> Result {
        self.compound(Hint::Map, expected, &mut |found| match found {
            Compound::Entries(entries) => read(entries),
            Compound::Items(_) => Err(ReadError::invalid_type(Unexpected::Seq, &expected)),
        })
    }
}

impl<'de> Items<'_, 'de> {
    /// Gives the next item to `read`. Returns whether there was one.
    pub(crate) fn read_next(&mut self, read: &mut Read<'_, 'de>) -> Result<bool> {
        let mut found = false;
        self.0.next(&mut |from: Reader<'_, 'de>| {
            found = true;
            read(from)
        })?;
        Ok(found)
    }
}

impl<'de> Entries<'_, 'de> {
    /// Gives the value of the last key to `read`.
    pub(crate) fn read_value(&mut self, mut read: &mut Read<'_, 'de>) -> Result {
        self.0.value(&mut read)
    }
}
