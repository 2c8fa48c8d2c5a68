//! Reading values in the compact encoding, from bytes that may be anything.

use super::{MAX_DEPTH, MAX_NAME, tag};
use crate::reflect::problem::Problem;
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, Deserialize, DeserializeSeed, Deserializer, IgnoredAny, Visitor};
use std::iter::empty;

type Result<T> = std::result::Result<T, Problem>;

pub(in crate::save) struct Decoder<'de> {
    rest: &'de [u8],
    names: Vec<&'de str>,
    depth: u32,
}

#[cold]
fn ended() -> Problem {
    Problem::new("the data ends in the middle of a value")
}

impl<'de> Decoder<'de> {
    pub(super) fn new(rest: &'de [u8]) -> Self {
        Self { rest, names: Vec::new(), depth: 0 }
    }

    /// Checks that nothing is left.
    pub(in crate::save) fn end(&self) -> Result<()> {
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

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(Problem::new(format_args!("it nests more than {MAX_DEPTH} deep")));
        }
        self.depth += 1;
        let value = read(self);
        self.depth -= 1;
        value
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
}

fn no_fields<'de, V: Visitor<'de>>(visitor: V) -> Result<V::Value> {
    visitor.visit_map(MapDeserializer::new(empty::<((), ())>()))
}

fn no_items<'de, V: Visitor<'de>>(visitor: V) -> Result<V::Value> {
    visitor.visit_seq(SeqDeserializer::new(empty::<()>()))
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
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

    /// A field that has become optional reads its old value as `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.rest.first() {
            Some(&(tag::NONE | tag::SOME)) => self.deserialize_any(visitor),
            _ => self.nested(|decoder| visitor.visit_some(decoder)),
        }
    }

    /// A struct may have lost its last field.
    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value> {
        if self.rest.first() != Some(&tag::MAP) {
            return self.deserialize_any(visitor);
        }
        IgnoredAny::deserialize(self)?;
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
        if self.takes(tag::UNIT) { no_fields(visitor) } else { self.deserialize_any(visitor) }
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
        false
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit seq
        tuple tuple_struct map identifier ignored_any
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
        seed.deserialize(self)
    }
}

struct Variant<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    has_data: bool,
}

impl<'de> de::EnumAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self)> {
        // serde would take a number as the variant's place, which changes with the code.
        if !matches!(self.decoder.rest.first(), Some(&(tag::STRING | tag::NEW_NAME..))) {
            return Err(Problem::new("expected the name of a variant"));
        }
        Ok((seed.deserialize(&mut *self.decoder)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_, 'de> {
    type Error = Problem;

    fn unit_variant(self) -> Result<()> {
        if self.has_data { Err(Problem::new("a variant has data, and takes none")) } else { Ok(()) }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value> {
        match self.has_data {
            true => seed.deserialize(self.decoder),
            false => Err(Problem::new("a variant lacks its data")),
        }
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value> {
        if self.has_data { self.decoder.deserialize_any(visitor) } else { no_items(visitor) }
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.has_data { self.decoder.deserialize_any(visitor) } else { no_fields(visitor) }
    }
}
