//! The half of a [`Reader`] that is compiled for each type that is read.
//!
//! A game has hundreds of visitors, and a physics engine's state as many again, so this file is
//! written for the compiler. Three things keep its cost down:
//!
//! - Only the methods that suit a request are wired up. `erased-serde` wires up all thirty for each
//!   visitor.
//! - No generic function of the standard library is compiled for each type, not even by `?`.
//! - Each function is inlined, or is a method of a tuple that starts with `[T; 0]`. rustc puts that
//!   with the module of `T`, so an incremental build of one new type compiles no other's again.
#![allow(unsafe_code)]

use super::{Entries, Found, Hint, Items, Name, ReadError, Reader, Result, Seed, Variant, Visit};
use serde::Deserialize;
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};
use std::fmt;
use std::mem::MaybeUninit;

/// Which methods of a visitor are wired up.
mod accepts {
    pub const ALL: u8 = 0;
    pub const FIELDS: u8 = 1;
    pub const COLLECTION: u8 = 2;
    pub const NEWTYPE: u8 = 3;
    pub const ENUM: u8 = 4;
    pub const OPTION: u8 = 5;
    pub const UNIT: u8 = 6;
    pub const NAME: u8 = 7;
}

/// Takes the value out of `$place`, a `&mut Option<$ty>`, or returns an error. This is `Option::take`
/// without a function for each type.
macro_rules! take {
    ($place:expr, $ty:ty) => {{
        let (place, mut taken): (&mut Option<$ty>, Option<$ty>) = ($place, None);
        let size = const { size_of::<Option<$ty>>() };
        // SAFETY: both are of one type and of that size, and each is borrowed exclusively.
        unsafe { swap_bytes(&raw mut *place as _, &raw mut taken as _, size) };
        match taken {
            Some(value) => value,
            None => return Err(ReadError::misuse()),
        }
    }};
}

/// # Safety
/// `a` and `b` point to distinct, writable values of one type, whose size is `size`.
#[inline(always)]
unsafe fn swap_bytes(a: *mut MaybeUninit<u8>, b: *mut MaybeUninit<u8>, size: usize) {
    // SAFETY: the caller's promise.
    unsafe { std::ptr::swap_nonoverlapping(a, b, size) }
}

/// Puts what `$made` has made in `$place`, or passes its error on.
macro_rules! keep {
    ($made:expr, $place:expr) => {
        match $made {
            Ok(value) => {
                *$place = Some(value);
                Ok(())
            }
            Err(error) => Err(error),
        }
    };
}

/// After `$call`, gives `$ok` if `$made` matches `$pattern`.
macro_rules! outcome {
    ($call:expr, $made:ident, $pattern:pat => $ok:expr) => {
        match $call {
            #[allow(unreachable_patterns)]
            Ok(()) => match $made {
                $pattern => Ok($ok),
                _ => Err(ReadError::misuse()),
            },
            Err(error) => Err(error),
        }
    };
}

struct Accepting<const WHAT: u8>;

/// A visitor before its call, and its value after.
type Visiting<'a, V, T, const WHAT: u8> =
    ([V; 0], &'a mut Option<V>, &'a mut Option<T>, Accepting<WHAT>);

impl<'de, V: Visitor<'de>, const WHAT: u8> Visit<'de> for Visiting<'_, V, V::Value, WHAT> {
    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.1 {
            Some(visitor) => visitor.expecting(f),
            None => Ok(()),
        }
    }

    fn visit(&mut self, found: Found<'_, 'de>) -> Result {
        let visitor = take!(self.1, V);
        macro_rules! refuse {
            ($found:ident) => {{
                *self.1 = Some(visitor);
                return Err($found.refuse(self));
            }};
        }
        // A branch on a constant is not compiled, nor is what only it calls.
        let made = if const { WHAT == accepts::FIELDS } {
            match found {
                Found::Seq(items) => visitor.visit_seq(items),
                Found::Map(entries) => visitor.visit_map(entries),
                other => refuse!(other),
            }
        } else if const { WHAT == accepts::COLLECTION } {
            match found.widened() {
                Found::Seq(items) => visitor.visit_seq(items),
                Found::Map(entries) => visitor.visit_map(entries),
                Found::Str(text) => visitor.visit_str(text),
                Found::Bytes(bytes) => visitor.visit_bytes(bytes),
                Found::Unit => visitor.visit_unit(),
                other => refuse!(other),
            }
        } else if const { WHAT == accepts::NEWTYPE } {
            match found {
                Found::Newtype(inner) => visitor.visit_newtype_struct(inner),
                Found::Map(entries) => visitor.visit_map(entries),
                Found::Seq(items) => visitor.visit_seq(items),
                other => refuse!(other),
            }
        } else if const { WHAT == accepts::ENUM } {
            match found {
                Found::Enum(variant) => visitor.visit_enum(variant),
                other => refuse!(other),
            }
        } else if const { WHAT == accepts::OPTION } {
            match found {
                Found::None => visitor.visit_none(),
                Found::Unit => visitor.visit_unit(),
                Found::Some(inner) => visitor.visit_some(inner),
                other => refuse!(other),
            }
        } else if const { WHAT == accepts::UNIT } {
            match found {
                Found::Unit => visitor.visit_unit(),
                other => refuse!(other),
            }
        } else if const { WHAT == accepts::NAME } {
            match found.widened() {
                Found::Str(name) => visitor.visit_str(name),
                Found::Bytes(name) => visitor.visit_bytes(name),
                Found::U64(place) => visitor.visit_u64(place),
                other => refuse!(other),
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
        keep!(made, self.2)
    }
}

/// Gives `$visitor`, as `$erased`, to `$call`, and returns what it made.
macro_rules! visit {
    ($what:expr, $visitor:ident, |$erased:ident| $call:expr) => {{
        let (mut visitor, mut made) = (Some($visitor), None);
        let $erased: &mut Visiting<V, V::Value, { $what }> =
            &mut ([], &mut visitor, &mut made, Accepting);
        outcome!($call, made, Some(value) => value)
    }};
}

/// A seed before its call, and its value after.
impl<'de, S: DeserializeSeed<'de>> Seed<'de> for ([S; 0], &mut Option<S>, &mut Option<S::Value>) {
    fn sow(&mut self, reader: Reader<'_, 'de>) -> Result {
        keep!(take!(self.1, S).deserialize(reader), self.2)
    }
}

/// A value that needs no seed.
impl<'de, T: Deserialize<'de>> Seed<'de> for ([T; 0], &mut Option<T>) {
    fn sow(&mut self, reader: Reader<'_, 'de>) -> Result {
        keep!(T::deserialize(reader), self.1)
    }
}

/// A method that reads one value through `$erased`, and its twin that takes a seed.
macro_rules! reads {
    (
        $plain:ident $seeded:ident ($($receiver:tt)*) -> [$of_plain:ty] [$of_seeded:ty]
            = $this:ident.$erased:ident, $pattern:pat => $ok:expr
    ) => {
        #[inline(always)]
        fn $plain<T: Deserialize<'de>>($($receiver)*) -> Result<$of_plain> {
            let mut made = None;
            let done = $this.0.$erased(&mut ([] as [T; 0], &mut made));
            outcome!(done, made, $pattern => $ok)
        }

        #[inline(always)]
        fn $seeded<S>($($receiver)*, seed: S) -> Result<$of_seeded>
        where
            S: DeserializeSeed<'de>,
        {
            let (mut seed, mut made) = (Some(seed), None);
            let done = $this.0.$erased(&mut ([] as [S; 0], &mut seed, &mut made));
            outcome!(done, made, $pattern => $ok)
        }
    };
}

macro_rules! methods {
    ($($what:ident: $($method:ident($($name:ident: $ty:ty),*) $hint:ident),*;)*) => {$($(
        #[inline(always)]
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
            deserialize_byte_buf() ByteBuf, deserialize_unit() Unit,
            deserialize_ignored_any() IgnoredAny;
        COLLECTION: deserialize_seq() Seq, deserialize_map() Map;
        FIELDS: deserialize_tuple(len: usize) Tuple,
            deserialize_tuple_struct(name: Name, len: usize) TupleStruct,
            deserialize_struct(name: Name, fields: &'static [Name]) Struct;
        NEWTYPE: deserialize_newtype_struct(name: Name) NewtypeStruct;
        ENUM: deserialize_enum(name: Name, variants: &'static [Name]) Enum;
        OPTION: deserialize_option() Option;
        UNIT: deserialize_unit_struct(name: Name) UnitStruct;
    }

    #[inline(always)]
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

    reads! {
        next_element next_element_seed (&mut self) -> [Option<T>] [Option<S::Value>]
            = self.next, made => made
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de> MapAccess<'de> for Entries<'_, 'de> {
    type Error = ReadError;

    reads! {
        next_key next_key_seed (&mut self) -> [Option<T>] [Option<S::Value>]
            = self.next, made => made
    }
    reads! {
        next_value next_value_seed (&mut self) -> [T] [S::Value]
            = self.value, Some(value) => value
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de> {
    type Error = ReadError;
    type Variant = Self;

    reads! {
        variant variant_seed (self) -> [(T, Self)] [(S::Value, Self)]
            = self.name, Some(name) => (name, self)
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de> {
    type Error = ReadError;

    reads! {
        newtype_variant newtype_variant_seed (self) -> [T] [S::Value]
            = self.newtype, Some(value) => value
    }

    fn unit_variant(self) -> Result {
        self.0.unit()
    }

    #[inline(always)]
    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        visit!(accepts::FIELDS, visitor, |erased| self.0.tuple(len, erased))
    }

    #[inline(always)]
    fn struct_variant<V: Visitor<'de>>(
        self,
        names: &'static [Name],
        visitor: V,
    ) -> Result<V::Value> {
        visit!(accepts::FIELDS, visitor, |erased| self.0.fields(names, erased))
    }
}
