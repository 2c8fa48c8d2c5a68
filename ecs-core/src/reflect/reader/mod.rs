//! One deserializer that stands for all others.
//!
//! A type's `Deserialize` meets only [`Reader`], which passes each call on through the traits here.
//! `typed` is the half that is compiled for each of a game's types, and `adapter` the half that is
//! compiled for each format.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

mod adapter;
mod direct;
mod error;
mod typed;

pub(crate) use adapter::{Read, erase};
pub(crate) use direct::Compound;
pub use error::ReadError;

use serde::de::Expected;
use std::fmt;

type Result<T = ()> = std::result::Result<T, ReadError>;
type Name = &'static str;

/// Which method of a deserializer is called.
#[derive(Clone, Copy)]
pub(crate) enum Hint {
    Any,
    Bool,
    I8,
    I16,
    I32,
    I64,
    I128,
    U8,
    U16,
    U32,
    U64,
    U128,
    F32,
    F64,
    Char,
    Str,
    String,
    Bytes,
    ByteBuf,
    Option,
    Unit,
    UnitStruct(Name),
    NewtypeStruct(Name),
    Seq,
    Tuple(usize),
    TupleStruct(Name, usize),
    Map,
    Struct(Name, &'static [Name]),
    Enum(Name, &'static [Name]),
    Identifier,
    IgnoredAny,
}

/// Which method of a visitor is called. Nothing in it has a destructor.
enum Found<'a, 'de> {
    Bool(bool),
    I8(i8),
    I16(i16),
    I32(i32),
    I64(i64),
    I128(i128),
    U8(u8),
    U16(u16),
    U32(u32),
    U64(u64),
    U128(u128),
    F32(f32),
    F64(f64),
    Char(char),
    Str(&'a str),
    BorrowedStr(&'de str),
    String(&'a mut String),
    Bytes(&'a [u8]),
    BorrowedBytes(&'de [u8]),
    ByteBuf(&'a mut Vec<u8>),
    None,
    Some(Reader<'a, 'de>),
    Unit,
    Newtype(Reader<'a, 'de>),
    Seq(Items<'a, 'de>),
    Map(Entries<'a, 'de>),
    Enum(Variant<'a, 'de>),
}

/// A visitor of any type. It keeps what it makes.
trait Visit<'de> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result;
    fn visit(&mut self, found: Found<'_, 'de>) -> Result;
}

/// Spares each visitor an `Expected` of its own.
struct ExpectedBy<'a, 'de>(&'a dyn Visit<'de>);

impl Expected for ExpectedBy<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }
}

/// A seed of any type. It keeps what it makes.
trait Seed<'de> {
    fn sow(&mut self, reader: Reader<'_, 'de>) -> Result;
}

impl<'de, F: FnMut(Reader<'_, 'de>) -> Result> Seed<'de> for F {
    fn sow(&mut self, reader: Reader<'_, 'de>) -> Result {
        self(reader)
    }
}

trait AnyDeserializer<'de> {
    fn read(&mut self, hint: Hint, visitor: &mut dyn Visit<'de>) -> Result;
    fn is_human_readable(&self) -> bool;
}

/// The items of a list, or the keys of a map. `next` leaves the seed uncalled at their end.
trait AnyItems<'de> {
    fn next(&mut self, seed: &mut dyn Seed<'de>) -> Result;
    fn size_hint(&self) -> Option<usize>;
}

trait AnyEntries<'de>: AnyItems<'de> {
    fn value(&mut self, seed: &mut dyn Seed<'de>) -> Result;
}

/// `name` is called first, and then one of the others.
trait AnyVariant<'de> {
    fn name(&mut self, seed: &mut dyn Seed<'de>) -> Result;
    fn unit(&mut self) -> Result;
    fn newtype(&mut self, seed: &mut dyn Seed<'de>) -> Result;
    fn tuple(&mut self, len: usize, visitor: &mut dyn Visit<'de>) -> Result;
    fn fields(&mut self, names: &'static [Name], visitor: &mut dyn Visit<'de>) -> Result;
}

pub struct Reader<'a, 'de>(&'a mut dyn AnyDeserializer<'de>);
pub(crate) struct Items<'a, 'de>(&'a mut dyn AnyItems<'de>);
pub(crate) struct Entries<'a, 'de>(&'a mut dyn AnyEntries<'de>);
struct Variant<'a, 'de>(&'a mut dyn AnyVariant<'de>);

impl<'a, 'de: 'a> Found<'a, 'de> {
    /// The same, as the widest of the methods that serde's defaults would hand it on to.
    fn widened(self) -> Self {
        match self {
            Self::U8(place) => Self::U64(place.into()),
            Self::U16(place) => Self::U64(place.into()),
            Self::U32(place) => Self::U64(place.into()),
            Self::BorrowedStr(name) => Self::Str(name),
            Self::String(name) => Self::Str(name),
            Self::BorrowedBytes(name) => Self::Bytes(name),
            Self::ByteBuf(name) => Self::Bytes(name),
            other => other,
        }
    }

    /// The error of a visitor that has no method for it.
    #[cold]
    fn refuse(self, visitor: &dyn Visit<'de>) -> ReadError {
        use serde::de::{Error, Unexpected};
        let found = match self.widened() {
            Self::Bool(it) => Unexpected::Bool(it),
            Self::I8(it) => Unexpected::Signed(it.into()),
            Self::I16(it) => Unexpected::Signed(it.into()),
            Self::I32(it) => Unexpected::Signed(it.into()),
            Self::I64(it) => Unexpected::Signed(it),
            Self::U64(it) => Unexpected::Unsigned(it),
            Self::F32(it) => Unexpected::Float(it.into()),
            Self::F64(it) => Unexpected::Float(it),
            Self::Char(it) => Unexpected::Char(it),
            Self::Str(it) => Unexpected::Str(it),
            Self::Bytes(it) => Unexpected::Bytes(it),
            Self::None | Self::Some(_) => Unexpected::Option,
            Self::Unit => Unexpected::Unit,
            Self::Newtype(_) => Unexpected::NewtypeStruct,
            Self::Seq(_) => Unexpected::Seq,
            Self::Map(_) => Unexpected::Map,
            Self::Enum(_) => Unexpected::Enum,
            _ => Unexpected::Other("a 128-bit integer"),
        };
        ReadError::invalid_type(found, &ExpectedBy(visitor))
    }
}
