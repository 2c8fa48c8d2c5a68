//! The functions of a descriptor that go through serde.
//!
//! A type's `Serialize` is compiled for two serializers, the checksum's and one that stands for all
//! others, and its `Deserialize` for one [`Reader`]. That holds however many formats a game uses.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use super::descriptor::Ask;
use super::digest::digest_in_slot;
use super::reader::{self, ReadError, Reader};
use crate::base::hash::combine;
use crate::logic::marked::Marked;
use crate::storage::column::UntypedColumn;
use crate::storage::value::ValueRef;
use crate::storage::values::Values;
use serde::de::DeserializeOwned;
use serde::{Deserializer, Serialize};

#[derive(Clone, Copy)]
pub struct Writing {
    /// Gives the first of some values.
    pub(crate) view: for<'a> fn(ValueRef<'a>) -> &'a dyn erased_serde::Serialize,
    /// Folds the hash of each value and its slot, of which it is given the first, into a key. Most of a
    /// world is in columns, so this does not go through `dyn`. An event has none.
    pub(crate) digest: Option<fn(u32, ValueRef<'_>, u64) -> u64>,
}

#[derive(Clone, Copy)]
pub struct Reading(fn(Reader<'_, '_>, &mut Values) -> Result<(), ReadError>);

impl Reading {
    /// Reads one value, and pushes it on `into`.
    pub(crate) fn read<'de, D: Deserializer<'de>>(
        self,
        from: D,
        into: &mut Values,
    ) -> Result<(), D::Error> {
        reader::erase(from, &mut |reader| self.read_from(reader, into))
    }

    /// As `read`, for a format that has been erased already.
    #[inline]
    pub(crate) fn read_from(
        self,
        from: Reader<'_, '_>,
        into: &mut Values,
    ) -> Result<(), ReadError> {
        self.0(from, into)
    }
}

/// Gives a slot, which lacks the type, a clone of a value that was read once. Returns whether that is
/// the column's first value on its page. A spawn takes a third longer if this is not typed.
#[derive(Clone, Copy)]
pub struct Copying(pub(crate) fn(&mut UntypedColumn, u32, &Values) -> bool);

/// As methods of the type, these are compiled with its own module.
trait Described: Marked {
    fn view_erased(value: ValueRef<'_>) -> &dyn erased_serde::Serialize
    where
        Self: Serialize,
    {
        value.get::<Self>()
    }

    fn digest_erased(mut slot: u32, values: ValueRef<'_>, mut key: u64) -> u64
    where
        Self: Serialize,
    {
        let mut rest = values.all::<Self>();
        while let [value, others @ ..] = rest {
            (key, slot, rest) = (combine(key, digest_in_slot(slot, value)), slot + 1, others);
        }
        key
    }

    fn read_erased(from: Reader<'_, '_>, into: &mut Values) -> Result<(), ReadError>
    where
        Self: DeserializeOwned,
    {
        match Self::deserialize(from) {
            Ok(value) => into.push(value),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    fn copy_erased(into: &mut UntypedColumn, slot: u32, value: &Values) -> bool
    where
        Self: Clone,
    {
        let (value, mut opened) = (value.last(1).get::<Self>().clone(), false);
        into.typed_mut().insert_new(slot, value, || opened = true);
        opened
    }
}

impl<T: Marked> Described for T {}

impl<T: Marked + Serialize> Ask<T> {
    pub const WRITING: Option<Writing> = Some(Writing {
        view: T::view_erased,
        digest: if T::FACTS.sort.is_event() { None } else { Some(T::digest_erased) },
    });
}

impl<T: Marked + DeserializeOwned> Ask<T> {
    pub const READING: Option<Reading> = Some(Reading(T::read_erased));
}

impl<T: Marked + DeserializeOwned + Clone> Ask<T> {
    pub const COPYING: Option<Copying> =
        if T::FACTS.sort.is_component() { Some(Copying(T::copy_erased)) } else { None };
}
