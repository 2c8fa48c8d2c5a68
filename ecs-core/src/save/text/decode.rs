//! Reading values in RON, from text that may be anything.
//!
//! It takes all that the compact decoder takes after a type has changed, and the [plain] style.
//!
//! [plain]: crate::save::plain

use super::access::{Attempts, Items, Named, Numeral, Variant};
use crate::base::hash::combine;
use crate::reflect::guesses::Guesses;
use crate::reflect::handles::parse_entity;
use crate::reflect::problem::Problem;
use crate::save::trail::{NoFields, Notes, Trail, Trailed, no_fields, no_items};
use ecs_format::number::Number;
use ecs_format::ron::{Lexer, SyntaxError, Token};
use serde::de::value::MapDeserializer;
use serde::de::{Deserializer, Visitor};
use std::borrow::Cow;

pub(super) type Result<T> = std::result::Result<T, Problem>;
type Name = &'static str;

/// Asked for as a newtype, this gives a list of [`Attempts`] at the next value.
pub(super) const ATTEMPTS: Name = "$ecs_core::attempts";

pub(super) struct Decoder<'de> {
    pub(super) lexer: Lexer<'de>,
    pub(super) trail: Trail<'de>,
    pub(super) guesses: Guesses,
    /// Tells an ambiguous value from others, but not from those beside it in a list or map.
    pub(super) place: u64,
    /// Where the first error was, if that is not where the lexer stands.
    pub(super) blamed: Option<usize>,
    unwraps_newtypes: bool,
    unwraps_variant_newtypes: bool,
    /// Whether the parentheses of a variant, which are open, serve for its value too.
    borrows_parentheses: bool,
}

impl<'de> Trailed<'de> for Decoder<'de> {
    fn trail(&mut self) -> &mut Trail<'de> {
        &mut self.trail
    }
}

impl<'de> Decoder<'de> {
    pub(super) fn new(text: &'de str, notes: &'de Notes) -> Self {
        Self {
            lexer: Lexer::new(text),
            trail: Trail::new(notes),
            guesses: Guesses::default(),
            place: 0,
            blamed: None,
            unwraps_newtypes: false,
            unwraps_variant_newtypes: false,
            borrows_parentheses: false,
        }
    }

    pub(super) fn start(&mut self) -> Result<()> {
        let enabled = self.lex(Lexer::header)?;
        self.unwraps_newtypes = enabled.contains(&"unwrap_newtypes");
        self.unwraps_variant_newtypes = enabled.contains(&"unwrap_variant_newtypes");
        Ok(())
    }

    pub(super) fn end(&mut self) -> Result<()> {
        self.lex(Lexer::skip)?;
        self.lex(
            |it| if it.rest().is_empty() { Ok(()) } else { it.expected("the end of the file") },
        )
    }

    #[inline]
    pub(super) fn lex<T>(
        &mut self,
        read: impl FnOnce(&mut Lexer<'de>) -> std::result::Result<T, SyntaxError>,
    ) -> Result<T> {
        read(&mut self.lexer).map_err(|(at, message)| {
            self.blamed.get_or_insert(at);
            Problem::new(message)
        })
    }

    #[inline]
    pub(super) fn eat(&mut self, token: &str) -> Result<bool> {
        self.lex(|lexer| lexer.eat(token))
    }

    /// Whether `token` comes next.
    #[inline]
    pub(super) fn is_at(&mut self, token: &str) -> Result<bool> {
        self.lex(Lexer::skip).map(|()| self.lexer.rest().starts_with(token))
    }

    fn guess(&mut self, meanings: u8) -> u8 {
        if self.trail.is_ignoring() { 0 } else { self.guesses.pick(self.place, meanings) }
    }

    /// Runs `read` on the one value in the brackets that are open, and closes them.
    pub(super) fn only<T>(
        &mut self,
        close: Name,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let value = self.nested(read)?;
        self.eat(",")?;
        self.lex(|lexer| lexer.demand(close)).map(|()| value)
    }

    /// Runs `read` on the value in the parentheses of a variant or a `Some`, which come next.
    pub(super) fn wrapped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.lex(|lexer| lexer.demand("("))?;
        self.borrows_parentheses = self.unwraps_variant_newtypes;
        let value = self.only(")", read);
        self.borrows_parentheses = false;
        value
    }

    /// Gives `visitor` what is in the brackets that are open, and closes them if they are its `own`.
    fn inside<V: Visitor<'de>>(
        &mut self,
        close: Name,
        is_map: bool,
        own: bool,
        visitor: V,
    ) -> Result<V::Value> {
        let value = self.nested(|decoder| {
            let items = Items::new(decoder, close);
            if is_map { visitor.visit_map(items) } else { visitor.visit_seq(items) }
        })?;
        self.lex(|lexer| if own { lexer.demand(close) } else { Ok(()) }).map(|()| value)
    }

    /// A struct, a map, a tuple or a list, in any brackets.
    fn compound<V: Visitor<'de>>(&mut self, wants_map: bool, visitor: V) -> Result<V::Value> {
        let own = !std::mem::take(&mut self.borrows_parentheses);
        if own && !self.eat("(")? {
            return self.value(visitor);
        }
        let is_map = self.lex(|lexer| lexer.is_at_field())? || wants_map && self.is_at(")")?;
        self.inside(")", is_map, own, visitor)
    }

    /// Takes the name of the struct `name`, if it comes next.
    fn title(&mut self, name: Name) -> Result<bool> {
        let mut ahead = self.lexer;
        let is_there = !self.borrows_parentheses && ahead.word().ok().flatten() == Some(name);
        if is_there {
            self.lexer = ahead;
        }
        Ok(is_there)
    }

    /// Whatever comes next.
    fn value<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        if std::mem::take(&mut self.borrows_parentheses) && !self.lex(|it| it.is_at_last_item())? {
            let is_map = self.lex(|lexer| lexer.is_at_field())?;
            return self.inside(")", is_map, false, visitor);
        }
        let is_raw = self.is_at("r#")?;
        match self.lex(Lexer::token)? {
            Token::Bool(truth) => visitor.visit_bool(truth),
            Token::Number(number) => Numeral(number).deserialize_any(visitor),
            Token::Range(None, None) => visitor.visit_unit(),
            Token::Range(start, end) => {
                let bounds = [("start", start), ("end", end)].into_iter();
                let bounds = bounds.filter_map(|(name, bound)| Some((name, Numeral(bound?))));
                visitor.visit_map(MapDeserializer::new(bounds))
            }
            Token::Char(letter) => visitor.visit_char(letter),
            Token::Text(Cow::Borrowed(text)) => visitor.visit_borrowed_str(text),
            Token::Text(Cow::Owned(text)) => visitor.visit_string(text),
            Token::Bytes(bytes) => visitor.visit_byte_buf(bytes),
            Token::Name("None", false) if !is_raw && self.guess(2) == 0 => visitor.visit_none(),
            Token::Name(name, false) => visitor.visit_borrowed_str(name),
            Token::Name("Some", true) if !is_raw && self.guess(2) == 0 => {
                self.place = combine(self.place, 0);
                self.wrapped(|decoder| visitor.visit_some(decoder))
            }
            Token::Name(name, true) => visitor.visit_map(Named::new(self, name)),
            Token::Open('[') => self.inside("]", false, true, visitor),
            Token::Open('{') => self.inside("}", true, true, visitor),
            Token::Open(_) => self.parenthesised(false, visitor),
        }
    }

    /// What is in the parentheses that are open, with no type to say what that is.
    pub(super) fn parenthesised<V: Visitor<'de>>(
        &mut self,
        of_variant: bool,
        visitor: V,
    ) -> Result<V::Value> {
        if self.eat(")")? {
            return match if of_variant { self.guess(2) + 1 } else { self.guess(3) } {
                0 => visitor.visit_unit(),
                1 => no_fields(visitor),
                _ => no_items(visitor),
            };
        }
        let is_map = self.lex(|lexer| lexer.is_at_field())?;
        let is_one = !is_map && !self.trail.is_ignoring() && self.lex(|it| it.is_at_last_item())?;
        if is_one && (of_variant || self.guess(2) == 0) {
            self.place = combine(self.place, 0);
            return self.only(")", |decoder| decoder.value(visitor));
        }
        self.inside(")", is_map, true, visitor)
    }

    /// A float at the width that is wanted, or whatever else comes next.
    fn float<V: Visitor<'de>>(&mut self, is_wide: bool, visitor: V) -> Result<V::Value> {
        let start = self.lexer;
        match self.lex(Lexer::token)? {
            Token::Number(Number::Float(wide, _)) if is_wide => visitor.visit_f64(wide),
            Token::Number(Number::Float(_, narrow)) => visitor.visit_f32(narrow),
            _ => {
                self.lexer = start;
                self.value(visitor)
            }
        }
    }
}

macro_rules! by_token {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
            self.borrows_parentheses = false;
            self.value(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Problem;

    by_token! {
        deserialize_bool deserialize_char deserialize_str deserialize_string deserialize_bytes
        deserialize_byte_buf deserialize_seq deserialize_map
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // An `Entity` reads itself this way, and is in no doubt.
        if !matches!({ self.lexer }.token(), Ok(Token::Text(it)) if parse_entity(&it).is_some()) {
            self.trail.notes.was_untyped.set(true);
        }
        self.value(visitor)
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.float(false, visitor)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.float(true, visitor)
    }

    /// A field that has become optional reads its old value as `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let (is_raw, mut ahead) = (self.is_at("r#")?, self.lexer);
        match ahead.token() {
            Ok(Token::Name("None", false)) if !is_raw => {
                self.lexer = ahead;
                visitor.visit_none()
            }
            Ok(Token::Name("Some", true)) if !is_raw => {
                self.lexer = ahead;
                self.wrapped(|decoder| visitor.visit_some(decoder))
            }
            _ => self.implied(|decoder| visitor.visit_some(decoder)),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match std::mem::take(&mut self.borrows_parentheses) {
            true => visitor.visit_unit(),
            false => self.value(visitor),
        }
    }

    /// A struct may have lost its last field.
    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: Name, visitor: V) -> Result<V::Value> {
        self.deserialize_struct(name, &[], NoFields)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: Name,
        visitor: V,
    ) -> Result<V::Value> {
        if name == ATTEMPTS {
            return visitor.visit_seq(Attempts::new(self));
        }
        let start = self.lexer;
        if !std::mem::take(&mut self.borrows_parentheses) && !self.unwraps_newtypes {
            self.title(name)?;
            if self.eat("(")? && !self.is_at(")")? && !self.lex(|lexer| lexer.is_at_field())? {
                return self.only(")", |decoder| visitor.visit_newtype_struct(decoder));
            }
        }
        self.lexer = start;
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        self.compound(false, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: Name,
        _: usize,
        visitor: V,
    ) -> Result<V::Value> {
        self.title(name)?;
        self.compound(false, visitor)
    }

    /// A unit struct may have gained its first fields.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value> {
        if self.title(name)? && !self.is_at("(")? {
            return no_fields(visitor);
        }
        self.compound(true, visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value> {
        self.borrows_parentheses = false;
        if self.eat("{")? {
            self.only("}", |decoder| visitor.visit_enum(Variant::in_map(decoder)))
        } else {
            visitor.visit_enum(Variant::bare(self))
        }
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        if let Ok(Token::Text(name)) = { self.lexer }.token() {
            self.trail.name(name);
        }
        self.value(visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.ignoring(|decoder| decoder.value(visitor))
    }
}
