//! serde for [`Data`], and reading a value of any type from it.

use super::problem::Problem;
use crate::base::data::Data;
use ecs_format::hints::{did_you_mean, listed};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, forward_to_deserialize_any};
use std::fmt;

/// A recursive type can go down for ever without using up any of the data.
const MAX_DEPTH: usize = 256;

impl Serialize for Data {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => to.serialize_unit(),
            &Self::Bool(truth) => to.serialize_bool(truth),
            &Self::Int(number) => match i64::try_from(number) {
                Ok(number) => to.serialize_i64(number),
                Err(_) => to.serialize_i128(number),
            },
            &Self::Float(number) => to.serialize_f64(number),
            Self::Text(text) => to.serialize_str(text),
            Self::List(items) => to.collect_seq(items),
            Self::Map(entries) => to.collect_map(entries.iter().map(|it| (&it.0, &it.1))),
        }
    }
}

impl<'de> Deserialize<'de> for Data {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(DataVisitor)
    }
}

struct DataVisitor;

macro_rules! leaves {
    ($($method:ident($($name:ident: $ty:ty)?) $data:expr;)*) => {$(
        fn $method<E>(self $(, $name: $ty)?) -> Result<Data, E> {
            Ok($data)
        }
    )*};
}

impl<'de> Visitor<'de> for DataVisitor {
    type Value = Data;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("what JSON can hold")
    }

    leaves! {
        visit_unit() Data::Null;
        visit_none() Data::Null;
        visit_bool(it: bool) Data::Bool(it);
        visit_i64(it: i64) Data::Int(it.into());
        visit_u64(it: u64) Data::Int(it.into());
        visit_i128(it: i128) Data::Int(it);
        visit_u128(it: u128) it.try_into().map_or_else(|_| Data::Text(it.to_string()), Data::Int);
        visit_f64(it: f64) Data::Float(it);
        visit_str(it: &str) Data::Text(it.to_owned());
    }

    fn visit_some<D: Deserializer<'de>>(self, from: D) -> Result<Data, D::Error> {
        Data::deserialize(from)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Data, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Data::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut from: A) -> Result<Data, A::Error> {
        std::iter::from_fn(|| from.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(Data::Map)
    }
}

/// A deserializer. A number or a truth may also be given as text, as a key and a NaN have to be.
#[derive(Clone, Copy)]
pub(crate) struct FromData<'a> {
    data: &'a Data,
    depth: usize,
}

impl<'a> FromData<'a> {
    pub(crate) fn new(data: &'a Data) -> Self {
        Self { data, depth: 0 }
    }

    fn inner<'b>(self, data: &'b Data) -> Result<FromData<'b>, Problem> {
        let inner = (self.depth < MAX_DEPTH).then_some(FromData { data, depth: self.depth + 1 });
        inner.ok_or_else(|| Problem::new("it nests too deeply"))
    }

    fn entries(self, all: &'a [(String, Data)]) -> Entries<'a> {
        Entries { outer: self, rest: all }
    }
}

impl IntoDeserializer<'_, Problem> for FromData<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! parsed {
    ($($method:ident $visit:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
            match self.data {
                Data::Text(text) if let Ok(value) = text.parse() => visitor.$visit(value),
                _ => self.deserialize_any(visitor),
            }
        }
    )*};
}

impl<'de> Deserializer<'de> for FromData<'_> {
    type Error = Problem;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.data {
            Data::Null => visitor.visit_unit(),
            &Data::Bool(truth) => visitor.visit_bool(truth),
            &Data::Int(number) => match (u64::try_from(number), i64::try_from(number)) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number)) => visitor.visit_i64(number),
                _ => visitor.visit_i128(number),
            },
            &Data::Float(number) => visitor.visit_f64(number),
            Data::Text(text) => visitor.visit_str(text),
            Data::List(items) => {
                let depth = self.inner(self.data)?.depth;
                let items = items.iter().map(|data| FromData { data, depth });
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Data::Map(all) => visitor.visit_map(self.entries(all)),
        }
    }

    parsed! {
        deserialize_bool visit_bool deserialize_f32 visit_f32 deserialize_f64 visit_f64
        deserialize_i8 visit_i64 deserialize_i16 visit_i64 deserialize_i32 visit_i64
        deserialize_i64 visit_i64 deserialize_i128 visit_i128
        deserialize_u8 visit_u64 deserialize_u16 visit_u64 deserialize_u32 visit_u64
        deserialize_u64 visit_u64 deserialize_u128 visit_u128
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Problem> {
        match self.data {
            Data::Null => visitor.visit_none(),
            data => visitor.visit_some(self.inner(data)?),
        }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Problem> {
        visitor.visit_newtype_struct(self.inner(self.data)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        if let Data::Map(all) = self.data
            && let Some((key, _)) =
                all.iter().find(|it| !fields.contains(&&*it.0) && !is_tag(it, name))
        {
            let mut help = did_you_mean(key, fields.iter().copied());
            if help.is_empty() {
                help = format!("; it has {}", listed(fields));
            }
            return Err(Problem::new(format_args!("`{name}` has no field `{key}`{help}")));
        }
        self.deserialize_any(visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Problem> {
        match self.data {
            Data::Text(name) => visitor.visit_enum(name.as_str().into_deserializer()),
            Data::Map(all) if all.len() == 1 => {
                visitor.visit_enum(MapAccessDeserializer::new(self.entries(all)))
            }
            _ => {
                Err(Problem::new("expected the name of a variant, or a map from it to its fields"))
            }
        }
    }

    forward_to_deserialize_any! {
        char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

/// Whether `entry` may be what `#[serde(tag)]` adds to the struct `name`.
fn is_tag(entry: &(String, Data), name: &str) -> bool {
    matches!(&entry.1, Data::Text(text) if text == name)
}

struct Entries<'a> {
    outer: FromData<'a>,
    rest: &'a [(String, Data)],
}

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Problem;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Problem> {
        let Some((key, _)) = self.rest.first() else { return Ok(None) };
        seed.deserialize(self.outer.inner(&Data::Text(key.clone()))?).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Problem> {
        let (key, value) =
            self.rest.split_off_first().ok_or_else(|| Problem::new("a value is missing"))?;
        let read = seed.deserialize(self.outer.inner(value)?);
        read.map_err(|problem| de::Error::custom(format_args!("`{key}`: {problem}")))
    }
}
