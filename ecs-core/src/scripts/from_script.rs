//! From a script's value to a Rust one, through serde.

use super::fault::Fault;
use super::lent::{Lent, Pairing};
use super::limits;
use super::value::{canonical, is_whole, not_data, too_deep};
use super::wide::Wide;
use crate::base::entity::Entity;
use crate::mail::timers::Timer;
use crate::reflect::serde_calls::Reading;
use crate::storage::values::Values;
use rhai::{Dynamic, Identifier, Map};
use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error, Visitor};
use serde::forward_to_deserialize_any;

#[inline]
pub(super) fn from_script<T: DeserializeOwned>(
    value: &Dynamic,
    wide: &mut Wide,
) -> Result<T, Fault> {
    T::deserialize(FromScript { value, lent: None, wide, depth: 0 })
}

/// As `from_script`, for the type of `into`, on which the value is pushed. `lent` is what the script
/// made it from.
pub(super) fn from_script_with(
    reading: Reading,
    value: &Dynamic,
    lent: Option<Lent<'_>>,
    wide: &mut Wide,
    into: &mut Values,
) -> Result<(), Fault> {
    reading.read(FromScript { value, lent, wide, depth: 0 }, into)
}

struct FromScript<'a> {
    value: &'a Dynamic,
    /// What was in its place.
    lent: Option<Lent<'a>>,
    wide: &'a mut Wide,
    depth: usize,
}

impl<'a> FromScript<'a> {
    /// Gives `seed` a value that is inside this one, or what was `lent` there if that looks the same.
    #[inline(always)]
    fn feed<'de, S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
        value: &Dynamic,
        lent: Option<Lent<'_>>,
    ) -> Result<S::Value, Fault> {
        match lent {
            Some(lent) if lent.looks_like(value) => seed.deserialize(lent),
            _ if self.depth >= limits::VALUE_DEPTH => Err(too_deep()),
            _ => {
                seed.deserialize(FromScript { value, lent, wide: self.wide, depth: self.depth + 1 })
            }
        }
    }

    /// Those of `map`, which is its value, in the order in which they were lent.
    fn entries<'m>(self, map: &'m Map) -> Entries<'a, 'm> {
        let rest = match self.lent {
            Some(lent) => Rest::Paired(lent.pair_entries(map).into_iter()),
            None => Rest::All(map.iter()),
        };
        Entries { from: self, map, rest, next: None }
    }
}

macro_rules! integers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match (self.value.as_int(), self.value.as_float()) {
                (Ok(number), _) => visitor.visit_i64(number),
                (_, Ok(number)) if is_whole(number) => visitor.visit_i64(number as i64),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for FromScript<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        let value = self.value;
        if let Ok(number) = value.as_float() {
            visitor.visit_f32(canonical(number))
        } else if let Ok(number) = value.as_int() {
            visitor.visit_i64(number)
        } else if let Ok(truth) = value.as_bool() {
            visitor.visit_bool(truth)
        } else if value.is_unit() {
            visitor.visit_unit()
        } else if let Ok(letter) = value.as_char() {
            visitor.visit_char(letter)
        } else if let Ok(text) = value.as_immutable_string_ref() {
            visitor.visit_str(&text)
        } else if let Ok(items) = value.as_array_ref() {
            let lent = self.lent.map_or_else(Vec::new, |lent| lent.pair_items(&items));
            let mut access = Items { from: self, items: &items, lent, at: 0 };
            let made = visitor.visit_seq(&mut access)?;
            match access.at {
                at if at == items.len() => Ok(made),
                at => Err(Fault::invalid_length(items.len(), &&*format!("{at} items"))),
            }
        } else if let Ok(map) = value.as_map_ref() {
            visitor.visit_map(self.entries(&map))
        } else if let Some(entity) = value.read_lock::<Entity>() {
            visitor.visit_str(&entity.to_string())
        } else if let Some(timer) = value.read_lock::<Timer>() {
            visitor.visit_seq(SeqDeserializer::new(timer.0.into_iter()))
        } else {
            Err(not_data(value))
        }
    }

    integers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32
    }

    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.as_int().map(i64::cast_unsigned) {
            Ok(number) if self.wide.has_integer(number) => visitor.visit_u64(number),
            _ => self.deserialize_i64(visitor),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.as_int().ok().and_then(|shown| self.wide.long(shown)) {
            Some(bits) => visitor.visit_i128(bits.cast_signed()),
            None => self.deserialize_i64(visitor),
        }
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.as_int().ok().and_then(|shown| self.wide.long(shown)) {
            Some(bits) => visitor.visit_u128(bits),
            None => self.deserialize_i64(visitor),
        }
    }

    #[inline]
    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.as_float() {
            Ok(number) => visitor.visit_f32(canonical(number)),
            Err(_) => self.deserialize_any(visitor),
        }
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.value.as_float().ok().and_then(|number| self.wide.take_float(number)) {
            Some(full) => visitor.visit_f64(full),
            None => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        if self.value.is_unit() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_unit_struct<V>(self, _: &'static str, visitor: V) -> Result<V::Value, Fault>
    where
        V: Visitor<'de>,
    {
        match self.value.as_map_ref().is_ok_and(|map| map.is_empty()) {
            true => visitor.visit_unit(),
            false => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V>(self, _: &'static str, visitor: V) -> Result<V::Value, Fault>
    where
        V: Visitor<'de>,
    {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let value = self.value;
        if value.is_unit() {
            return visitor.visit_map(self.entries(&Map::new()));
        }
        let Ok(map) = value.as_map_ref() else { return self.deserialize_any(visitor) };
        // serde would pass over a misspelt field in silence.
        if let Some(key) = map.keys().find(|key| !fields.contains(&key.as_str())) {
            return Err(Fault::unknown_field(key, fields));
        }
        if self.lent.is_some() || !self.wide.is_lossy {
            return visitor.visit_map(self.entries(&map));
        }
        // Its numbers may have been shown in another value of the type, and then in this order.
        let given = fields.iter().filter(|&&field| map.contains_key(field));
        let rest =
            Rest::Paired(Vec::from_iter(given.map(|&it| (it.to_owned(), None, None))).into_iter());
        visitor.visit_map(Entries { from: self, map: &map, rest, next: None })
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let value = self.value;
        if let Ok(name) = value.as_immutable_string_ref() {
            return visitor.visit_enum(StrDeserializer::new(&name));
        }
        match value.as_map_ref() {
            Ok(map) if map.len() == 1 => {
                visitor.visit_enum(de::value::MapAccessDeserializer::new(self.entries(&map)))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        bool char str string bytes byte_buf unit seq tuple tuple_struct map identifier
        ignored_any
    }
}

struct Items<'a> {
    from: FromScript<'a>,
    items: &'a [Dynamic],
    /// What each item was, if anything was lent.
    lent: Vec<Option<Lent<'a>>>,
    at: usize,
}

impl<'de> de::SeqAccess<'de> for Items<'_> {
    type Error = Fault;

    #[inline]
    fn next_element_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Fault>
    where
        S: DeserializeSeed<'de>,
    {
        let at = self.at;
        let Some(item) = self.items.get(at) else { return Ok(None) };
        self.at += 1;
        let lent = self.lent.get(at).copied().flatten();
        self.from.feed(seed, item, lent).map(Some).map_err(|fault| fault.at(at))
    }
}

struct Entries<'a, 'm> {
    from: FromScript<'a>,
    map: &'m Map,
    rest: Rest<'a, 'm>,
    next: Option<(&'m Identifier, &'m Dynamic, Option<Lent<'a>>)>,
}

enum Rest<'a, 'm> {
    All(std::collections::btree_map::Iter<'m, Identifier, Dynamic>),
    Paired(std::vec::IntoIter<Pairing<'a>>),
}

impl<'de> de::MapAccess<'de> for Entries<'_, '_> {
    type Error = Fault;

    #[inline]
    fn next_key_seed<S>(&mut self, seed: S) -> Result<Option<S::Value>, Fault>
    where
        S: DeserializeSeed<'de>,
    {
        let next = match &mut self.rest {
            Rest::All(rest) => rest.next().map(|entry| (entry, None, None)),
            Rest::Paired(rest) => {
                rest.find_map(|it| Some((self.map.get_key_value(&*it.0)?, it.1, it.2)))
            }
        };
        let Some(((key, value), lent_key, lent)) = next else { return Ok(None) };
        self.next = Some((key, value, lent));
        match lent_key {
            Some(key) => seed.deserialize(key).map(Some),
            None => seed.deserialize(Key(key)).map(Some),
        }
    }

    #[inline]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        let (key, value, lent) =
            self.next.ok_or_else(|| Fault::new("a value was asked for before its key"))?;
        self.from.feed(seed, value, lent).map_err(|fault| fault.under(key))
    }
}

/// The key of a map, which may stand for an integer.
struct Key<'a>(&'a str);

macro_rules! integer_keys {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            match self.0.parse() {
                Ok(number) => visitor.visit_i64(number),
                Err(_) => visitor.visit_str(self.0),
            }
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Key<'_> {
    type Error = Fault;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(self.0)
    }

    integer_keys! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
    }

    fn deserialize_newtype_struct<V>(self, _: &'static str, visitor: V) -> Result<V::Value, Fault>
    where
        V: Visitor<'de>,
    {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(StrDeserializer::new(self.0))
    }

    forward_to_deserialize_any! {
        bool i128 u128 f32 f64 char str string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map struct identifier ignored_any
    }
}
