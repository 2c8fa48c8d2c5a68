//! One deserializer that stands for all others.
//!
//! A type's `Deserialize` meets only [`Reader`], which passes each call on through `dyn`. This file is
//! the half that is compiled for each of a game's types, so it is kept thin: where serde's derives
//! ask for a struct, say, only what their visitors accept is wired up. `erased-serde` wires up all
//! thirty methods of each visitor, which takes several times as long to build. `adapter` is the half
//! that is compiled for each format.
#![allow(missing_docs, reason = "this is hidden, for generated code")]
// `?` and the combinators of `Result` and `Option` would be compiled anew for each type.
#![allow(clippy::question_mark, clippy::manual_map)]

mod adapter;
mod error;

pub(crate) use adapter::erase;
pub use error::ReadError;

use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, Expected, MapAccess, SeqAccess, VariantAccess,
    Visitor,
};
use std::fmt;

type Result<T = ()> = std::result::Result<T, ReadError>;
type Name = &'static str;

/// Which method of a deserializer is called.
#[derive(Clone, Copy)]
enum Hint {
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

/// A seed of any type. It keeps what it makes.
pub(crate) type Seed<'a, 'de> = dyn FnMut(Reader<'_, 'de>) -> Result + 'a;

trait AnyDeserializer<'de> {
    fn read(&mut self, hint: Hint, visitor: &mut dyn Visit<'de>) -> Result;
    fn is_human_readable(&self) -> bool;
}

/// The items of a list, or the keys of a map. `next` leaves the seed uncalled at their end.
trait AnyItems<'de> {
    fn next(&mut self, seed: &mut Seed<'_, 'de>) -> Result;
    fn size_hint(&self) -> Option<usize>;
}

trait AnyEntries<'de>: AnyItems<'de> {
    fn value(&mut self, seed: &mut Seed<'_, 'de>) -> Result;
}

/// `name` is called first, and then one of the others.
trait AnyVariant<'de> {
    fn name(&mut self, seed: &mut Seed<'_, 'de>) -> Result;
    fn unit(&mut self) -> Result;
    fn newtype(&mut self, seed: &mut Seed<'_, 'de>) -> Result;
    fn tuple(&mut self, len: usize, visitor: &mut dyn Visit<'de>) -> Result;
    fn fields(&mut self, names: &'static [Name], visitor: &mut dyn Visit<'de>) -> Result;
}

pub struct Reader<'a, 'de>(&'a mut dyn AnyDeserializer<'de>);
struct Items<'a, 'de>(&'a mut dyn AnyItems<'de>);
struct Entries<'a, 'de>(&'a mut dyn AnyEntries<'de>);
struct Variant<'a, 'de>(&'a mut dyn AnyVariant<'de>);

/// Which methods of a visitor are wired up.
mod accepts {
    pub const ALL: u8 = 0;
    pub const FIELDS: u8 = 1;
    pub const NEWTYPE: u8 = 2;
    pub const ENUM: u8 = 3;
    pub const OPTION: u8 = 4;
    pub const UNIT: u8 = 5;
    pub const NAME: u8 = 6;
}

struct Accepting<const WHAT: u8>;

/// A visitor before its call, and its value after. The empty array comes first because rustc compiles
/// a tuple's methods with the module of the first type in it. So a new type in a game does not make
/// those of all the others be compiled again.
type Visiting<V, T, const WHAT: u8> = ([V; 0], Option<V>, Option<T>, Accepting<WHAT>);

impl<'de, V: Visitor<'de>, const WHAT: u8> Visit<'de> for Visiting<V, V::Value, WHAT> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.1 {
            Some(visitor) => visitor.expecting(f),
            None => Ok(()),
        }
    }

    fn visit(&mut self, found: Found<'_, 'de>) -> Result {
        let Some(visitor) = take(&mut self.1) else { return Err(ReadError::misuse()) };
        // A branch on a constant is not compiled, nor is what only it calls.
        let made = if const { WHAT == accepts::FIELDS } {
            match found {
                Found::Seq(items) => visitor.visit_seq(items),
                Found::Map(entries) => visitor.visit_map(entries),
                other => return Err(other.refuse(&visitor)),
            }
        } else if const { WHAT == accepts::NEWTYPE } {
            match found {
                Found::Newtype(inner) => visitor.visit_newtype_struct(inner),
                Found::Map(entries) => visitor.visit_map(entries),
                Found::Seq(items) => visitor.visit_seq(items),
                other => return Err(other.refuse(&visitor)),
            }
        } else if const { WHAT == accepts::ENUM } {
            match found {
                Found::Enum(variant) => visitor.visit_enum(variant),
                other => return Err(other.refuse(&visitor)),
            }
        } else if const { WHAT == accepts::OPTION } {
            match found {
                Found::None => visitor.visit_none(),
                Found::Unit => visitor.visit_unit(),
                Found::Some(inner) => visitor.visit_some(inner),
                other => return Err(other.refuse(&visitor)),
            }
        } else if const { WHAT == accepts::UNIT } {
            match found {
                Found::Unit => visitor.visit_unit(),
                other => return Err(other.refuse(&visitor)),
            }
        } else if const { WHAT == accepts::NAME } {
            match found.widened() {
                Found::Str(name) => visitor.visit_str(name),
                Found::Bytes(name) => visitor.visit_bytes(name),
                Found::U64(place) => visitor.visit_u64(place),
                other => return Err(other.refuse(&visitor)),
            }
        } else {
            match found {
                Found::Bool(it) => visitor.visit_bool(it),
                Found::I8(it) => visitor.visit_i8(it),
                Found::I16(it) => visitor.visit_i16(it),
                Found::I32(it) => visitor.visit_i32(it),
                Found::I64(it) => visitor.visit_i64(it),
                Found::I128(it) => visitor.visit_i128(it),
                Found::U8(it) => visitor.visit_u8(it),
                Found::U16(it) => visitor.visit_u16(it),
                Found::U32(it) => visitor.visit_u32(it),
                Found::U64(it) => visitor.visit_u64(it),
                Found::U128(it) => visitor.visit_u128(it),
                Found::F32(it) => visitor.visit_f32(it),
                Found::F64(it) => visitor.visit_f64(it),
                Found::Char(it) => visitor.visit_char(it),
                Found::Str(it) => visitor.visit_str(it),
                Found::BorrowedStr(it) => visitor.visit_borrowed_str(it),
                Found::String(it) => visitor.visit_string(std::mem::take(it)),
                Found::Bytes(it) => visitor.visit_bytes(it),
                Found::BorrowedBytes(it) => visitor.visit_borrowed_bytes(it),
                Found::ByteBuf(it) => visitor.visit_byte_buf(std::mem::take(it)),
                Found::None => visitor.visit_none(),
                Found::Some(inner) => visitor.visit_some(inner),
                Found::Unit => visitor.visit_unit(),
                Found::Newtype(inner) => visitor.visit_newtype_struct(inner),
                Found::Seq(items) => visitor.visit_seq(items),
                Found::Map(entries) => visitor.visit_map(entries),
                Found::Enum(variant) => visitor.visit_enum(variant),
            }
        };
        keep(made, &mut self.2)
    }
}

#[inline(always)]
fn take<T>(place: &mut Option<T>) -> Option<T> {
    place.take()
}

#[inline(always)]
fn keep<T>(made: Result<T>, place: &mut Option<T>) -> Result {
    match made {
        Ok(value) => *place = Some(value),
        Err(error) => return Err(error),
    }
    Ok(())
}

/// Gives `$visitor`, as `$erased`, to `$call`, and returns what it made.
macro_rules! visit {
    ($what:expr, $visitor:ident, |$erased:ident| $call:expr) => {{
        let mut visiting: Visiting<V, V::Value, { $what }> = ([], Some($visitor), None, Accepting);
        let $erased = &mut visiting;
        match ($call, visiting.2) {
            (Ok(()), Some(value)) => Ok(value),
            (Ok(()), None) => Err(ReadError::misuse()),
            (Err(error), _) => Err(error),
        }
    }};
}

/// Gives `$seed`, as `$erased`, to `$call`, and returns what it made, if it was called.
macro_rules! sow {
    ($seed:ident, |$erased:ident| $call:expr) => {{
        let (mut seed, mut made) = (Some($seed), None);
        let $erased: &mut Seed<'_, 'de> = &mut |reader| match take(&mut seed) {
            Some(seed) => keep(seed.deserialize(reader), &mut made),
            None => Err(ReadError::misuse()),
        };
        match $call {
            Ok(()) => Ok(made),
            Err(error) => Err(error),
        }
    }};
}

#[inline(always)]
fn required<T>(made: Result<Option<T>>) -> Result<T> {
    match made {
        Ok(Some(value)) => Ok(value),
        Ok(None) => Err(ReadError::misuse()),
        Err(error) => Err(error),
    }
}

macro_rules! methods {
    ($($what:ident: $($method:ident($($name:ident: $ty:ty),*) $hint:ident),*;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'de>>(self, $($name: $ty,)* visitor: V) -> Result<V::Value> {
            let hint = methods!(@hint $hint $($name)*);
            visit!(accepts::$what, visitor, |erased| self.0.read(hint, erased))
        }
    )*)*};
    (@hint $hint:ident) => { Hint::$hint };
    (@hint $hint:ident $($name:ident)+) => { Hint::$hint($($name),+) };
}

impl<'de> Deserializer<'de> for Reader<'_, 'de> {
    type Error = ReadError;

    methods! {
        ALL: deserialize_any() Any, deserialize_bool() Bool, deserialize_char() Char,
            deserialize_i8() I8, deserialize_i16() I16, deserialize_i32() I32,
            deserialize_i64() I64, deserialize_i128() I128, deserialize_u8() U8,
            deserialize_u16() U16, deserialize_u32() U32, deserialize_u64() U64,
            deserialize_u128() U128, deserialize_f32() F32, deserialize_f64() F64,
            deserialize_str() Str, deserialize_string() String, deserialize_bytes() Bytes,
            deserialize_byte_buf() ByteBuf, deserialize_unit() Unit, deserialize_seq() Seq,
            deserialize_map() Map, deserialize_ignored_any() IgnoredAny;
        FIELDS: deserialize_tuple(len: usize) Tuple,
            deserialize_tuple_struct(name: Name, len: usize) TupleStruct,
            deserialize_struct(name: Name, fields: &'static [Name]) Struct;
        NEWTYPE: deserialize_newtype_struct(name: Name) NewtypeStruct;
        ENUM: deserialize_enum(name: Name, variants: &'static [Name]) Enum;
        OPTION: deserialize_option() Option;
        UNIT: deserialize_unit_struct(name: Name) UnitStruct;
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // The name of a field or variant becomes a small enum. Under `flatten`, any key is kept.
        if const { size_of::<V::Value>() <= 2 } {
            visit!(accepts::NAME, visitor, |erased| self.0.read(Hint::Identifier, erased))
        } else {
            visit!(accepts::ALL, visitor, |erased| self.0.read(Hint::Identifier, erased))
        }
    }

    fn is_human_readable(&self) -> bool {
        self.0.is_human_readable()
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = ReadError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        sow!(seed, |erased| self.0.next(erased))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de> MapAccess<'de> for Entries<'_, 'de> {
    type Error = ReadError;

    #[inline]
    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        sow!(seed, |erased| self.0.next(erased))
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        required(sow!(seed, |erased| self.0.value(erased)))
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de> {
    type Error = ReadError;
    type Variant = Self;

    #[inline]
    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        match required(sow!(seed, |erased| self.0.name(erased))) {
            Ok(name) => Ok((name, self)),
            Err(error) => Err(error),
        }
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de> {
    type Error = ReadError;

    fn unit_variant(self) -> Result {
        self.0.unit()
    }

    #[inline]
    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        required(sow!(seed, |erased| self.0.newtype(erased)))
    }

    #[inline]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        visit!(accepts::FIELDS, visitor, |erased| self.0.tuple(len, erased))
    }

    #[inline]
    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [Name],
        visitor: V,
    ) -> Result<V::Value> {
        visit!(accepts::FIELDS, visitor, |erased| self.0.fields(names, erased))
    }
}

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
    fn refuse(self, expected: &dyn Expected) -> ReadError {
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
        ReadError::invalid_type(found, expected)
    }
}
