//! A format's deserializer behind the traits that a [`Reader`] calls.

use super::error::{Errors, ReadError};
use super::{
    AnyDeserializer, AnyEntries, AnyItems, AnyVariant, Entries, Found, Hint, Items, Name, Reader,
    Result, Seed, Variant, Visit,
};
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use std::fmt;

/// Something that reads a value, and keeps it.
pub(crate) type Read<'a, 'de> = dyn FnMut(Reader<'_, 'de>) -> Result + 'a;

/// Calls `read` with a reader that stands for `from`.
pub(crate) fn erase<'de, D: Deserializer<'de>>(
    from: D,
    mut read: &mut Read<'_, 'de>,
) -> std::result::Result<(), D::Error> {
    Sowing(&mut read).deserialize(from)
}

/// A part of a format that is used up by one call, and the error that came of it.
struct Once<T, E> {
    part: Option<T>,
    errors: Errors<E>,
}

impl<T, E: de::Error> Once<T, E> {
    /// Runs `work` on `part`, and gives any error back in the format's own type.
    #[inline]
    fn run(part: T, work: impl FnOnce(&mut Self) -> Result) -> std::result::Result<(), E> {
        let mut once = Self { part: Some(part), errors: Errors::new() };
        work(&mut once).map_err(|error| once.errors.reveal(error))
    }

    #[inline]
    fn take(&mut self) -> Result<T> {
        self.part.take().ok_or_else(ReadError::misuse)
    }

    #[inline]
    fn borrow(&mut self) -> Result<&mut T> {
        self.part.as_mut().ok_or_else(ReadError::misuse)
    }

    #[inline]
    fn hide<R>(&self, result: std::result::Result<R, E>) -> Result {
        result.map(drop).map_err(|error| self.errors.hide(error))
    }
}

struct Format<D>(D);
struct List<A>(A);
struct Map<A>(A);

/// An enum before its variant's name has been read, or after.
enum Choice<A, V> {
    Unnamed(A),
    Named(V),
}

impl<'de, D: Deserializer<'de>> AnyDeserializer<'de> for Once<Format<D>, D::Error> {
    fn read(&mut self, hint: Hint, visitor: &mut dyn Visit<'de>) -> Result {
        let (Format(from), it) = (self.take()?, Visiting(visitor));
        let result = match hint {
            Hint::Any => from.deserialize_any(it),
            Hint::Bool => from.deserialize_bool(it),
            Hint::I8 => from.deserialize_i8(it),
            Hint::I16 => from.deserialize_i16(it),
            Hint::I32 => from.deserialize_i32(it),
            Hint::I64 => from.deserialize_i64(it),
            Hint::I128 => from.deserialize_i128(it),
            Hint::U8 => from.deserialize_u8(it),
            Hint::U16 => from.deserialize_u16(it),
            Hint::U32 => from.deserialize_u32(it),
            Hint::U64 => from.deserialize_u64(it),
            Hint::U128 => from.deserialize_u128(it),
            Hint::F32 => from.deserialize_f32(it),
            Hint::F64 => from.deserialize_f64(it),
            Hint::Char => from.deserialize_char(it),
            Hint::Str => from.deserialize_str(it),
            Hint::String => from.deserialize_string(it),
            Hint::Bytes => from.deserialize_bytes(it),
            Hint::ByteBuf => from.deserialize_byte_buf(it),
            Hint::Option => from.deserialize_option(it),
            Hint::Unit => from.deserialize_unit(it),
            Hint::UnitStruct(name) => from.deserialize_unit_struct(name, it),
            Hint::NewtypeStruct(name) => from.deserialize_newtype_struct(name, it),
            Hint::Seq => from.deserialize_seq(it),
            Hint::Tuple(len) => from.deserialize_tuple(len, it),
            Hint::TupleStruct(name, len) => from.deserialize_tuple_struct(name, len, it),
            Hint::Map => from.deserialize_map(it),
            Hint::Struct(name, fields) => from.deserialize_struct(name, fields, it),
            Hint::Enum(name, variants) => from.deserialize_enum(name, variants, it),
            Hint::Identifier => from.deserialize_identifier(it),
            Hint::IgnoredAny => from.deserialize_ignored_any(it),
        };
        self.hide(result)
    }

    fn is_human_readable(&self) -> bool {
        self.part.as_ref().is_some_and(|format| format.0.is_human_readable())
    }
}

impl<'de, A: SeqAccess<'de>> AnyItems<'de> for Once<List<A>, A::Error> {
    fn next(&mut self, seed: &mut dyn Seed<'de>) -> Result {
        let result = self.borrow()?.0.next_element_seed(Sowing(seed));
        self.hide(result)
    }

    fn size_hint(&self) -> Option<usize> {
        self.part.as_ref()?.0.size_hint()
    }
}

impl<'de, A: MapAccess<'de>> AnyItems<'de> for Once<Map<A>, A::Error> {
    fn next(&mut self, seed: &mut dyn Seed<'de>) -> Result {
        let result = self.borrow()?.0.next_key_seed(Sowing(seed));
        self.hide(result)
    }

    fn size_hint(&self) -> Option<usize> {
        self.part.as_ref()?.0.size_hint()
    }
}

impl<'de, A: MapAccess<'de>> AnyEntries<'de> for Once<Map<A>, A::Error> {
    fn value(&mut self, seed: &mut dyn Seed<'de>) -> Result {
        let result = self.borrow()?.0.next_value_seed(Sowing(seed));
        self.hide(result)
    }
}

impl<A, V, E: de::Error> Once<Choice<A, V>, E> {
    fn named(&mut self) -> Result<V> {
        match self.take()? {
            Choice::Named(variant) => Ok(variant),
            Choice::Unnamed(_) => Err(ReadError::misuse()),
        }
    }
}

impl<'de, A: EnumAccess<'de>> AnyVariant<'de> for Once<Choice<A, A::Variant>, A::Error> {
    fn name(&mut self, seed: &mut dyn Seed<'de>) -> Result {
        let Choice::Unnamed(access) = self.take()? else { return Err(ReadError::misuse()) };
        let result = access.variant_seed(Sowing(seed));
        let result = result.map(|((), variant)| self.part = Some(Choice::Named(variant)));
        self.hide(result)
    }

    fn unit(&mut self) -> Result {
        let result = self.named()?.unit_variant();
        self.hide(result)
    }

    fn newtype(&mut self, seed: &mut dyn Seed<'de>) -> Result {
        let result = self.named()?.newtype_variant_seed(Sowing(seed));
        self.hide(result)
    }

    fn tuple(&mut self, len: usize, visitor: &mut dyn Visit<'de>) -> Result {
        let result = self.named()?.tuple_variant(len, Visiting(visitor));
        self.hide(result)
    }

    fn fields(&mut self, names: &'static [Name], visitor: &mut dyn Visit<'de>) -> Result {
        let result = self.named()?.struct_variant(names, Visiting(visitor));
        self.hide(result)
    }
}

/// A seed of any type, as the format meets it.
struct Sowing<'a, 'de>(&'a mut dyn Seed<'de>);

impl<'de> DeserializeSeed<'de> for Sowing<'_, 'de> {
    type Value = ();

    // Each format calls this from many places, and one copy will do.
    #[inline(never)]
    fn deserialize<D: Deserializer<'de>>(self, from: D) -> std::result::Result<(), D::Error> {
        Once::run(Format(from), |format| self.0.sow(Reader(format)))
    }
}

/// A visitor of any type, as the format meets it.
struct Visiting<'a, 'de>(&'a mut dyn Visit<'de>);

impl<'de> Visiting<'_, 'de> {
    #[inline(never)]
    fn plain<E: de::Error>(self, found: Found<'_, 'de>) -> std::result::Result<(), E> {
        self.0.visit(found).map_err(|error| error.remake())
    }
}

macro_rules! plain {
    ($($method:ident($($name:ident: $ty:ty)?) $found:expr,)*) => {$(
        #[inline]
        #[allow(unused_mut)]
        fn $method<E: de::Error>(self, $(mut $name: $ty)?) -> std::result::Result<(), E> {
            self.plain($found)
        }
    )*};
}

impl<'de> Visitor<'de> for Visiting<'_, 'de> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    plain! {
        visit_bool(it: bool) Found::Bool(it),
        visit_i8(it: i8) Found::I8(it),
        visit_i16(it: i16) Found::I16(it),
        visit_i32(it: i32) Found::I32(it),
        visit_i64(it: i64) Found::I64(it),
        visit_i128(it: i128) Found::I128(it),
        visit_u8(it: u8) Found::U8(it),
        visit_u16(it: u16) Found::U16(it),
        visit_u32(it: u32) Found::U32(it),
        visit_u64(it: u64) Found::U64(it),
        visit_u128(it: u128) Found::U128(it),
        visit_f32(it: f32) Found::F32(it),
        visit_f64(it: f64) Found::F64(it),
        visit_char(it: char) Found::Char(it),
        visit_str(it: &str) Found::Str(it),
        visit_borrowed_str(it: &'de str) Found::BorrowedStr(it),
        visit_string(it: String) Found::String(&mut it),
        visit_bytes(it: &[u8]) Found::Bytes(it),
        visit_borrowed_bytes(it: &'de [u8]) Found::BorrowedBytes(it),
        visit_byte_buf(it: Vec<u8>) Found::ByteBuf(&mut it),
        visit_none() Found::None,
        visit_unit() Found::Unit,
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> std::result::Result<(), D::Error> {
        erase(from, &mut |inner| self.0.visit(Found::Some(inner)))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        from: D,
    ) -> std::result::Result<(), D::Error> {
        erase(from, &mut |inner| self.0.visit(Found::Newtype(inner)))
    }

    #[inline(never)]
    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> std::result::Result<(), A::Error> {
        Once::run(List(items), |items| self.0.visit(Found::Seq(Items(items))))
    }

    #[inline(never)]
    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> std::result::Result<(), A::Error> {
        Once::run(Map(entries), |entries| self.0.visit(Found::Map(Entries(entries))))
    }

    #[inline(never)]
    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> std::result::Result<(), A::Error> {
        let choice = Choice::<A, A::Variant>::Unnamed(access);
        Once::run(choice, |choice| self.0.visit(Found::Enum(Variant(choice))))
    }
}
