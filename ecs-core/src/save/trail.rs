//! What both decoders keep track of, and what they tell the loader.

use crate::reflect::problem::Problem;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt;

/// How deep lists, maps and options may nest: as deep as `serde_json` reads, below the document's own
/// levels.
pub(super) const MAX_DEPTH: usize = 136;

/// The levels of a document that are above its values: its own, that of the types, that of the
/// sections, that of a section, and that of an output.
pub(super) const DOCUMENT_DEPTH: usize = 5;

#[cold]
pub(super) fn too_deep() -> Problem {
    Problem::new(format_args!("it nests deeper than the recursion limit of {MAX_DEPTH} levels"))
}

/// Shared by a decoder and whoever reads from it.
#[derive(Default)]
pub(super) struct Notes {
    /// Whether the values that are being read are in the [plain](super::plain) style.
    pub(super) is_plain: Cell<bool>,
    /// Set when a type reads something without saying what it expects, as an untagged enum does.
    pub(super) was_untyped: Cell<bool>,
    /// The path of each field that a type had no place for.
    pub(super) ignored: RefCell<Vec<String>>,
}

/// The way from the top of a document to where a decoder is.
pub(super) struct Trail<'de> {
    pub(super) notes: &'de Notes,
    /// The names of fields and variants.
    path: Vec<Cow<'de, str>>,
    /// The name whose value comes next.
    name: Option<Cow<'de, str>>,
    depth: usize,
    /// How many options without a `Some` are open. A recursive type could open them for ever.
    implied: usize,
    is_ignoring: bool,
}

/// A decoder, as what has a trail.
pub(super) trait Trailed<'de>: Sized {
    fn trail(&mut self) -> &mut Trail<'de>;

    /// Runs `read` on the inside of a list, a map or a `Some`.
    fn nested<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.counted(|trail| &mut trail.depth, read)
    }

    /// Runs `read` on the value of an option that is written without its `Some`.
    fn implied<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        self.counted(|trail| &mut trail.implied, read)
    }

    #[inline(always)]
    fn counted<T>(
        &mut self,
        count: for<'a> fn(&'a mut Trail<'de>) -> &'a mut usize,
        read: impl FnOnce(&mut Self) -> Result<T, Problem>,
    ) -> Result<T, Problem> {
        if *count(self.trail()) == MAX_DEPTH {
            return Err(too_deep());
        }
        *count(self.trail()) += 1;
        let value = read(self);
        *count(self.trail()) -= 1;
        value
    }

    /// Runs `read` on the value of the last key.
    #[inline]
    fn under_key<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let trail = self.trail();
        let len = trail.path.len();
        trail.path.extend(trail.name.take());
        let value = read(self);
        self.trail().path.truncate(len);
        value
    }

    /// Runs `skip` on a value that its type has no place for.
    fn ignoring<T>(&mut self, skip: impl FnOnce(&mut Self) -> T) -> T {
        let trail = self.trail();
        let was_ignoring = std::mem::replace(&mut trail.is_ignoring, true);
        if !was_ignoring {
            trail.notes.ignored.borrow_mut().push(trail.path.join("."));
        }
        let value = skip(self);
        self.trail().is_ignoring = was_ignoring;
        value
    }
}

impl<'de> Trail<'de> {
    pub(super) fn new(notes: &'de Notes) -> Self {
        Self { notes, path: Vec::new(), name: None, depth: 0, implied: 0, is_ignoring: false }
    }

    /// Notes the name of a field or a variant that has just been read.
    #[inline]
    pub(super) fn name(&mut self, name: impl Into<Cow<'de, str>>) {
        self.name = Some(name.into());
    }

    /// Forgets the name of a variant that has no value.
    #[inline]
    pub(super) fn forget_name(&mut self) {
        self.name = None;
    }

    pub(super) fn is_ignoring(&self) -> bool {
        self.is_ignoring
    }
}

/// Reads a struct or a variant that has lost all its fields.
pub(super) struct NoFields;

impl<'de> Visitor<'de> for NoFields {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("no value, or named fields")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while fields.next_key_seed(AnyName)?.is_some() {
            fields.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

struct AnyName;

impl<'de> DeserializeSeed<'de> for AnyName {
    type Value = IgnoredAny;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<IgnoredAny, D::Error> {
        from.deserialize_identifier(IgnoredAny)
    }
}

pub(super) fn no_fields<'de, V: Visitor<'de>>(visitor: V) -> Result<V::Value, Problem> {
    visitor.visit_map(serde::de::value::MapDeserializer::new(std::iter::empty::<((), ())>()))
}

pub(super) fn no_items<'de, V: Visitor<'de>>(visitor: V) -> Result<V::Value, Problem> {
    visitor.visit_seq(serde::de::value::SeqDeserializer::new(std::iter::empty::<()>()))
}
