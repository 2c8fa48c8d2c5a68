//! Handing the insides of RON's brackets to the type that reads them.

use super::decode::{Decoder, Result};
use crate::base::hash::{combine, name_key};
use crate::reflect::problem::Problem;
use crate::save::trail::{NoFields, Trailed, no_fields, no_items};
use ecs_format::number::Number;
use ecs_format::ron::{Lexer, Token};
use serde::de::value::{BorrowedStrDeserializer, StrDeserializer};
use serde::de::{
    DeserializeSeed, Deserializer, EnumAccess, IntoDeserializer, MapAccess, SeqAccess,
    VariantAccess, Visitor,
};
use serde::forward_to_deserialize_any;
use std::borrow::Cow;

/// The items or entries up to a closing bracket.
pub(super) struct Items<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    close: &'static str,
    is_separated: bool,
    /// The decoder's `place` for the next value.
    place: u64,
}

impl<'a, 'de> Items<'a, 'de> {
    pub(super) fn new(decoder: &'a mut Decoder<'de>, close: &'static str) -> Self {
        Self { place: combine(decoder.place, 1), decoder, close, is_separated: true }
    }

    fn has_next(&mut self) -> Result<bool> {
        let close = self.close;
        match self.decoder.is_at(close)? {
            false if !self.is_separated => {
                self.decoder.lex(|lexer| lexer.expected(&format!("`,` or `{close}`")))
            }
            is_closed => Ok(!is_closed),
        }
    }

    fn value<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.decoder.place = self.place;
        let value = seed.deserialize(&mut *self.decoder)?;
        self.is_separated = self.decoder.eat(",")?;
        Ok(value)
    }
}

impl<'de> SeqAccess<'de> for Items<'_, 'de> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.place = self.place.wrapping_add(u64::from(self.close == ")"));
        if self.has_next()? { self.value(seed).map(Some) } else { Ok(None) }
    }
}

impl<'de> MapAccess<'de> for Items<'_, 'de> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if !self.has_next()? {
            return Ok(None);
        }
        if self.close == ")"
            && let Some(name) = self.decoder.lex(Lexer::word)?
        {
            self.place = name_key(name);
            self.decoder.trail.name(name);
            return seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some);
        }
        self.decoder.place = !self.place;
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.decoder.lex(|lexer| lexer.demand(":"))?;
        self.decoder.place = self.place;
        let value = self.decoder.under_key(|decoder| seed.deserialize(decoder))?;
        self.is_separated = self.decoder.eat(",")?;
        Ok(value)
    }
}

/// A variant with data, for a type that does not ask for an enum: a map of one entry, as in JSON.
pub(super) struct Named<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    name: Option<&'de str>,
}

impl<'a, 'de> Named<'a, 'de> {
    pub(super) fn new(decoder: &'a mut Decoder<'de>, name: &'de str) -> Self {
        decoder.place = name_key(name);
        Self { decoder, name: Some(name) }
    }
}

impl<'de> MapAccess<'de> for Named<'_, 'de> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.name.take().map(|it| seed.deserialize(BorrowedStrDeserializer::new(it))).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        seed.deserialize(self)
    }
}

impl<'de> Deserializer<'de> for &mut Named<'_, 'de> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.decoder.lex(|lexer| lexer.demand("("))?;
        self.decoder.parenthesised(true, visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier
        ignored_any
    }
}

/// A variant, for a type that asks for an enum.
pub(super) struct Variant<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    /// Whether it is written as `{ "Name": value }`.
    is_in_map: bool,
}

impl<'a, 'de> Variant<'a, 'de> {
    pub(super) fn bare(decoder: &'a mut Decoder<'de>) -> Self {
        Self { decoder, is_in_map: false }
    }

    pub(super) fn in_map(decoder: &'a mut Decoder<'de>) -> Self {
        Self { decoder, is_in_map: true }
    }

    /// Runs `read` on its data, or `lacking` if it has none. Either is given `with`.
    fn data<A, T>(
        self,
        with: A,
        read: impl FnOnce(&mut Decoder<'de>, A) -> Result<T>,
        lacking: impl FnOnce(A) -> Result<T>,
    ) -> Result<T> {
        if self.is_in_map {
            self.decoder.lex(|lexer| lexer.demand(":"))?;
        } else if !self.decoder.is_at("(")? {
            self.decoder.trail.forget_name();
            return lacking(with);
        }
        self.decoder.under_key(|decoder| read(decoder, with))
    }
}

impl<'de> EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        let name = self.decoder.lex(|lexer| match (lexer.word()?, *lexer) {
            (Some(word), _) => Ok(Cow::from(word)),
            (None, start) => match lexer.token()? {
                Token::Text(text) => Ok(text),
                _ => start.expected("the name of a variant"),
            },
        })?;
        let variant = seed.deserialize(StrDeserializer::new(&name))?;
        self.decoder.trail.name(name);
        Ok((variant, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;

    fn unit_variant(self) -> Result<()> {
        self.struct_variant(&[], NoFields)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        let is_in_map = self.is_in_map;
        let read = |decoder: &mut Decoder<'de>, seed: S| match is_in_map {
            true => seed.deserialize(decoder),
            false => decoder.wrapped(|decoder| seed.deserialize(decoder)),
        };
        self.data(seed, read, |_| Err(Problem::new("a variant lacks its data")))
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value> {
        self.data(visitor, |decoder, visitor| decoder.deserialize_tuple(len, visitor), no_items)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        self.data(visitor, |decoder, it| decoder.deserialize_struct("", fields, it), no_fields)
    }
}

/// One value again and again, with other guesses at what is ambiguous in it.
pub(super) struct Attempts<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    start: Lexer<'de>,
    has_failed: bool,
}

impl<'a, 'de> Attempts<'a, 'de> {
    pub(super) fn new(decoder: &'a mut Decoder<'de>) -> Self {
        decoder.guesses.clear();
        Self { start: decoder.lexer, decoder, has_failed: false }
    }
}

impl<'de> SeqAccess<'de> for Attempts<'_, 'de> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        let decoder = &mut *self.decoder;
        if self.has_failed {
            if !decoder.guesses.next() {
                return Ok(None);
            }
            decoder.lexer = self.start;
            decoder.trail.notes.ignored.borrow_mut().clear();
        }
        decoder.place = 0;
        let value = seed.deserialize(&mut *decoder);
        self.has_failed = value.is_err();
        decoder.blamed = decoder.blamed.or(Some(decoder.lexer.at())).filter(|_| value.is_err());
        value.map(Some)
    }
}

/// A number, which is given as the narrowest type that holds it, as the `ron` crate gives it.
pub(super) struct Numeral(pub(super) Number);

impl<'de> Deserializer<'de> for Numeral {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        macro_rules! narrowest {
            ($number:ident: $($visit:ident)*) => {{
                $(if let Ok(narrow) = $number.try_into() {
                    return visitor.$visit(narrow);
                })*
                visitor.visit_i128($number)
            }};
        }

        match self.0 {
            Number::Int(number) => narrowest!(number:
                visit_u8 visit_u16 visit_u32 visit_u64 visit_i8 visit_i16 visit_i32 visit_i64
            ),
            Number::Huge(number) => visitor.visit_u128(number),
            Number::Float(wide, narrow) if wide == f64::from(narrow) => visitor.visit_f32(narrow),
            Number::Float(wide, _) => visitor.visit_f64(wide),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map struct enum identifier
        ignored_any
    }
}

impl IntoDeserializer<'_, Problem> for Numeral {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
