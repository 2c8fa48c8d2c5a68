//! What a script has left alone in a value, read back from the value itself.
//!
//! A script's types are narrower than Rust's: it has no `f64`, no `Some(None)`, and no order in a
//! map. So a write takes each piece that still looks as it was lent from the original's own tree.

use super::fault::Fault;
use crate::base::entity::Entity;
use crate::base::hash::{combine, name_key};
use crate::mail::timers::Timer;
use crate::reflect::tree::{Form, Tree};
use rhai::{Dynamic, Map};
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer, StrDeserializer};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use std::collections::{HashMap, HashSet, VecDeque};

/// A piece of the original.
#[derive(Clone, Copy)]
pub(super) struct Lent<'a>(pub(super) &'a Tree);

/// Hashes that are equal for what is equal to a script.
mod look {
    use super::{combine, name_key};

    pub const UNIT: u64 = 0;

    pub fn of_bool(truth: bool) -> u64 {
        combine(1, truth.into())
    }

    pub fn of_int(number: i64) -> u64 {
        combine(2, number.cast_unsigned())
    }

    pub fn of_float(number: f32) -> u64 {
        combine(3, number.to_bits().into())
    }

    pub fn of_char(letter: char) -> u64 {
        combine(4, letter.into())
    }

    pub fn of_list(items: impl Iterator<Item = u64>) -> u64 {
        items.fold(5, combine)
    }

    pub fn of_map(entries: impl Iterator<Item = (impl AsRef<str>, u64)>) -> u64 {
        entries.map(|(key, item)| combine(name_key(key.as_ref()), item)).fold(6, u64::wrapping_add)
    }
}

/// `None` if it is not data, or nests past `room` levels.
fn look_of(value: &Dynamic, room: usize) -> Option<u64> {
    Some(if let Ok(number) = value.as_float() {
        look::of_float(number)
    } else if let Ok(number) = value.as_int() {
        look::of_int(number)
    } else if let Ok(truth) = value.as_bool() {
        look::of_bool(truth)
    } else if let Ok(letter) = value.as_char() {
        look::of_char(letter)
    } else if let Ok(text) = value.as_immutable_string_ref() {
        name_key(&text)
    } else if let Some(items) = value.read_lock::<rhai::Array>() {
        let looks = items.iter().map(|it| look_of(it, room.checked_sub(1)?));
        look::of_list(looks.collect::<Option<Vec<_>>>()?.into_iter())
    } else if let Some(map) = value.read_lock::<Map>() {
        let looks =
            map.iter().map(|(key, it)| Some((key.as_str(), look_of(it, room.checked_sub(1)?)?)));
        look::of_map(looks.collect::<Option<Vec<_>>>()?.into_iter())
    } else if let Some(entity) = value.read_lock::<Entity>() {
        name_key(&entity.to_string())
    } else if let Some(timer) = value.read_lock::<Timer>() {
        look::of_list(timer.0.into_iter().map(|word| look::of_int(word.cast_signed())))
    } else {
        return value.is_unit().then_some(look::UNIT);
    })
}

/// A key of a script's map, the key that it stands for, and the value that was there.
pub(super) type Pairing<'a> = (String, Option<Lent<'a>>, Option<Lent<'a>>);

impl<'a> Lent<'a> {
    /// No value that a script was lent is as deep.
    const DEEPEST: usize = 400;

    pub(super) fn looks_like(self, value: &Dynamic) -> bool {
        look_of(value, Self::DEEPEST) == Some(self.look())
    }

    fn look(self) -> u64 {
        match &self.0.form {
            Form::Unit | Form::Option(None) => look::UNIT,
            &Form::Bool(truth) => look::of_bool(truth),
            &Form::Int(number) => look::of_int(number as i64),
            &Form::Huge(number) => look::of_int(number as i64),
            &Form::F32(number) => look::of_float(number),
            &Form::F64(number) => look::of_float(number as f32),
            &Form::Char(letter) => look::of_char(letter),
            Form::Text(text) => name_key(text),
            Form::Variant(name, None) => name_key(name),
            Form::Bytes(bytes) => look::of_list(bytes.iter().map(|&it| look::of_int(it.into()))),
            Form::Option(Some(inner)) => Self(inner).look(),
            Form::List(items) | Form::Tuple(items) => {
                look::of_list(items.iter().map(|it| Self(it).look()))
            }
            Form::UnitStruct | Form::Map(_) | Form::Struct(_) | Form::Variant(..) => look::of_map(
                self.entries().into_iter().map(|(key, _, item)| (key, item.map_or(0, Self::look))),
            ),
        }
    }

    /// The key of a script's map that this is shown as.
    fn as_key(self) -> String {
        match &self.0.form {
            Form::Text(text) => text.clone(),
            Form::Variant(name, _) => (*name).to_owned(),
            Form::Char(letter) => letter.to_string(),
            &Form::Int(number) => (number as i64).to_string(),
            Form::Option(Some(inner)) => Self(inner).as_key(),
            _ => String::new(),
        }
    }

    fn entries(self) -> Vec<Pairing<'a>> {
        let field = |name: &str, item| (name.to_owned(), None, Some(Self(item)));
        match &self.0.form {
            Form::Option(Some(inner)) => Self(inner).entries(),
            Form::Struct(fields) => fields.iter().map(|(name, item)| field(name, item)).collect(),
            Form::Variant(name, Some(data)) => vec![field(name, data)],
            Form::Map(entries) => {
                let entry =
                    |(key, item): &'a _| (Self(key).as_key(), Some(Self(key)), Some(Self(item)));
                entries.iter().map(entry).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The keys of `map`: those that were there in their order, and then the new ones.
    pub(super) fn pair_entries(self, map: &Map) -> Vec<Pairing<'a>> {
        let mut paired = self.entries();
        paired.retain(|entry| map.contains_key(&*entry.0));
        let known: HashSet<_> = paired.iter().map(|entry| entry.0.clone()).collect();
        let new = map.keys().filter(|key| !known.contains(key.as_str()));
        paired.extend(new.map(|key| (key.to_string(), None, None)));
        paired
    }

    /// For each of `items` what it was: an item that looks the same, wherever that was, or else the
    /// next of those that are left.
    pub(super) fn pair_items(self, items: &[Dynamic]) -> Vec<Option<Self>> {
        let own = match &self.0.form {
            Form::Option(Some(inner)) => return Self(inner).pair_items(items),
            Form::List(own) | Form::Tuple(own) => own,
            _ => return Vec::new(),
        };
        let own_looks: Vec<_> = own.iter().map(|item| Self(item).look()).collect();
        let looks: Vec<_> = items.iter().map(|item| look_of(item, Self::DEEPEST)).collect();
        let mut left: Vec<_> = own.iter().map(|item| Some(Self(item))).collect();
        // While the length is the same, what has not moved is surest.
        let stays = |at: usize| own.len() == items.len() && looks[at] == Some(own_looks[at]);
        let mut paired: Vec<_> =
            (0..items.len()).map(|at| if stays(at) { left[at].take() } else { None }).collect();
        let mut places = HashMap::<_, VecDeque<_>>::new();
        for at in (0..own.len()).filter(|&at| left[at].is_some()) {
            places.entry(own_looks[at]).or_default().push_back(at);
        }
        for (pair, look) in paired.iter_mut().zip(&looks).filter(|it| it.0.is_none()) {
            *pair = look
                .and_then(|look| places.get_mut(&look)?.pop_front())
                .and_then(|at| left[at].take());
        }
        let mut left = left.into_iter().flatten();
        paired.into_iter().map(|pair| pair.or_else(|| left.next())).collect()
    }
}

impl<'de> Deserializer<'de> for Lent<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.0.form {
            Form::Unit | Form::UnitStruct => visitor.visit_unit(),
            &Form::Bool(truth) => visitor.visit_bool(truth),
            &Form::Int(number) => match (number.try_into(), number.try_into()) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number)) => visitor.visit_i64(number),
                _ => visitor.visit_i128(number),
            },
            &Form::Huge(number) => visitor.visit_u128(number),
            &Form::F32(number) => visitor.visit_f32(number),
            &Form::F64(number) => visitor.visit_f64(number),
            &Form::Char(letter) => visitor.visit_char(letter),
            Form::Text(text) => visitor.visit_str(text),
            Form::Variant(name, None) => visitor.visit_str(name),
            Form::Bytes(bytes) => visitor.visit_seq(SeqDeserializer::new(bytes.iter().copied())),
            Form::Option(None) => visitor.visit_none(),
            Form::Option(Some(inner)) => visitor.visit_some(Self(inner)),
            Form::List(items) | Form::Tuple(items) => {
                visitor.visit_seq(SeqDeserializer::new(items.iter().map(Self)))
            }
            Form::Map(entries) => visitor.visit_map(MapDeserializer::new(
                entries.iter().map(|it| (Self(&it.0), Self(&it.1))),
            )),
            Form::Struct(fields) => {
                visitor.visit_map(MapDeserializer::new(fields.iter().map(|it| (it.0, Self(&it.1)))))
            }
            Form::Variant(name, Some(data)) => {
                visitor.visit_map(MapDeserializer::new([(*name, Self(data))].into_iter()))
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match self.0.form {
            Form::Option(_) | Form::Unit => self.deserialize_any(visitor),
            _ => visitor.visit_some(self),
        }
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
        match &self.0.form {
            Form::Text(name) => visitor.visit_enum(StrDeserializer::new(name)),
            Form::Variant(name, None) => visitor.visit_enum(StrDeserializer::new(name)),
            Form::Variant(name, Some(data)) => {
                let entry = MapDeserializer::new([(*name, Self(data))].into_iter());
                visitor.visit_enum(MapAccessDeserializer::new(entry))
            }
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct identifier ignored_any
    }
}

impl IntoDeserializer<'_, Fault> for Lent<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
