//! Reading values in the compact encoding, from bytes that may be anything.

use super::{MAX_NAME, tag};
use crate::reflect::handles::parse_entity;
use crate::reflect::problem::Problem;
use crate::save::trail::{NoFields, Notes, Trail, Trailed, no_fields, no_items};
use serde::de::{self, DeserializeSeed, Deserializer, Visitor};

type Result<T> = std::result::Result<T, Problem>;

pub(super) struct Decoder<'de> {
    rest: &'de [u8],
    names: Vec<&'de str>,
    trail: Trail<'de>,
}

impl<'de> Trailed<'de> for Decoder<'de> {
    fn trail(&mut self) -> &mut Trail<'de> {
        &mut self.trail
    }
}

#[cold]
fn ended() -> Problem {
    Problem::new("the data ends in the middle of a value")
}

impl<'de> Decoder<'de> {
    pub(super) fn new(rest: &'de [u8], notes: &'de Notes) -> Self {
        Self { rest, names: Vec::new(), trail: Trail::new(notes) }
    }

    /// Checks that nothing is left.
    pub(super) fn end(&self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(Problem::new("there is data after the end")) }
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.rest.split_first_chunk().ok_or_else(ended)?;
        self.rest = rest;
        Ok(*bytes)
    }

    /// Takes the next byte if it is `tag`.
    fn takes(&mut self, tag: u8) -> bool {
        self.rest.strip_prefix(&[tag]).map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) -> Result<u128> {
        let mut number = 0;
        for shift in (0..u128::BITS).step_by(7) {
            let [byte] = self.array()?;
            let digits = u128::from(byte & 0x7F);
            if digits.leading_zeros() < shift {
                break;
            }
            number |= digits << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(Problem::new("a number has more than 128 bits"))
    }

    fn counted(&mut self) -> Result<&'de [u8]> {
        let length = self.number()?;
        let bytes = usize::try_from(length).ok().and_then(|length| self.rest.split_off(..length));
        bytes
            .ok_or_else(|| Problem::new(format_args!("{length} bytes are due, but fewer are left")))
    }

    fn string(&mut self) -> Result<&'de str> {
        str::from_utf8(self.counted()?).map_err(|_| Problem::new("a string is not UTF-8"))
    }

    fn name(&mut self, first: u8) -> Result<&'de str> {
        let number = match first {
            tag::NEW_NAME => {
                let name = self.string()?;
                if name.len() > MAX_NAME {
                    return Err(Problem::new(format_args!("a name has over {MAX_NAME} bytes")));
                }
                self.names.push(name);
                return Ok(name);
            }
            tag::NAME => self.number()?,
            short => (short - tag::FIRST_NAME).into(),
        };
        let name = usize::try_from(number).ok().and_then(|number| self.names.get(number));
        name.copied().ok_or_else(|| Problem::new("a name is used before it is spelt"))
    }

    /// The next value, if it is a string or a name.
    fn text(&mut self) -> Result<Option<&'de str>> {
        match self.rest.first() {
            Some(&(tag::STRING | tag::NEW_NAME..)) => match self.array()? {
                [tag::STRING] => self.string().map(Some),
                [first] => self.name(first).map(Some),
            },
            _ => Ok(None),
        }
    }

    /// Reads the inside of a list or map, and its end.
    fn items<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let value = self.nested(read)?;
        match self.array()? {
            [tag::END] => Ok(value),
            _ => Err(Problem::new("more items than its type holds")),
        }
    }

    fn next<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.rest.first() == Some(&tag::END) {
            Ok(None)
        } else {
            seed.deserialize(self).map(Some)
        }
    }

    /// Whatever comes next.
    fn value<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value> {
        let [first] = self.array()?;
        match first {
            ..tag::UNIT => visitor.visit_u64(first.into()),
            tag::UNIT => visitor.visit_unit(),
            tag::FALSE => visitor.visit_bool(false),
            tag::TRUE => visitor.visit_bool(true),
            tag::POSITIVE => {
                let number = self.number()?;
                match number.try_into() {
                    Ok(narrow) => visitor.visit_u64(narrow),
                    Err(_) => visitor.visit_u128(number),
                }
            }
            tag::NEGATIVE => {
                let number = !i128::try_from(self.number()?).map_err(Problem::new)?;
                match number.try_into() {
                    Ok(narrow) => visitor.visit_i64(narrow),
                    Err(_) => visitor.visit_i128(number),
                }
            }
            tag::F32 => visitor.visit_f32(f32::from_le_bytes(self.array()?)),
            tag::F64 => visitor.visit_f64(f64::from_le_bytes(self.array()?)),
            tag::STRING => visitor.visit_borrowed_str(self.string()?),
            tag::BYTES => visitor.visit_borrowed_bytes(self.counted()?),
            tag::NONE => visitor.visit_none(),
            tag::SOME => self.nested(|decoder| visitor.visit_some(decoder)),
            tag::LIST => self.items(|decoder| visitor.visit_seq(decoder)),
            tag::MAP => self.items(|decoder| visitor.visit_map(decoder)),
            tag::END => Err(Problem::new("a list or map ends where a value is due")),
            tag::NEW_NAME.. => visitor.visit_borrowed_str(self.name(first)?),
        }
    }
}

macro_rules! by_tag {
    ($($method:ident($($ty:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $ty,)* visitor: V) -> Result<V::Value> {
            self.value(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Problem;

    by_tag! {
        deserialize_bool() deserialize_char() deserialize_str() deserialize_string()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
        deserialize_f32() deserialize_f64() deserialize_bytes() deserialize_byte_buf()
        deserialize_unit() deserialize_seq() deserialize_map() deserialize_tuple(usize)
        deserialize_tuple_struct(&'static str, usize)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let text = self.text()?;
        // An `Entity` reads itself this way, and is in no doubt.
        if text.and_then(parse_entity).is_none() {
            self.trail.notes.was_untyped.set(true);
        }
        match text {
            Some(text) => visitor.visit_borrowed_str(text),
            None => self.value(visitor),
        }
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let Some(name) = self.text()? else { return self.value(visitor) };
        self.trail.name(name);
        visitor.visit_borrowed_str(name)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.ignoring(|decoder| decoder.value(visitor))
    }

    /// A field that has become optional reads its old value as `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.rest.first() {
            Some(&(tag::NONE | tag::SOME)) => self.value(visitor),
            _ => self.implied(|decoder| visitor.visit_some(decoder)),
        }
    }

    /// A struct may have lost its last field.
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        self.value(NoFields)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    /// A unit struct may have gained its first fields.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.takes(tag::UNIT) { no_fields(visitor) } else { self.value(visitor) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.takes(tag::MAP) {
            self.items(|decoder| visitor.visit_enum(Variant { decoder, has_data: true }))
        } else {
            visitor.visit_enum(Variant { decoder: self, has_data: false })
        }
    }

    fn is_human_readable(&self) -> bool {
        self.trail.notes.is_plain.get()
    }
}

impl<'de> de::SeqAccess<'de> for Decoder<'de> {
    type Error = Problem;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next(seed)
    }
}

impl<'de> de::MapAccess<'de> for Decoder<'de> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        self.next(seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value> {
        self.under_key(|decoder| seed.deserialize(decoder))
    }
}

struct Variant<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    has_data: bool,
}

impl<'de> Variant<'_, 'de> {
    fn data<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.decoder.under_key(|decoder| decoder.value(visitor))
    }
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        // serde would take a number as the variant's place, which changes with the code.
        if !matches!(self.decoder.rest.first(), Some(&(tag::STRING | tag::NEW_NAME..))) {
            return Err(Problem::new("expected the name of a variant"));
        }
        let variant = seed.deserialize(&mut *self.decoder)?;
        if !self.has_data {
            self.decoder.trail.forget_name();
        }
        Ok((variant, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;

    fn unit_variant(self) -> Result<()> {
        self.struct_variant(&[], NoFields)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        match self.has_data {
            true => self.decoder.under_key(|decoder| seed.deserialize(decoder)),
            false => Err(Problem::new("a variant lacks its data")),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        if self.has_data { self.data(visitor) } else { no_items(visitor) }
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.has_data { self.data(visitor) } else { no_fields(visitor) }
    }
}
