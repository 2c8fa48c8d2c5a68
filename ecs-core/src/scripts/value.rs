//! Script data as the world keeps it: plain values that can be cloned, compared and saved.

use super::fault::Fault;
use super::limits;
use crate::base::data::Data;
use crate::base::entity::Entity;
use crate::base::order;
use crate::mail::timers::Timer;
use rhai::{Array, Dynamic, ImmutableString};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::ops::Deref;

/// Text that is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Text(pub(super) ImmutableString);

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        self.0.as_str()
    }
}

impl std::borrow::Borrow<str> for Text {
    fn borrow(&self) -> &str {
        self
    }
}

/// As a `str` is hashed, so that one finds it in a map.
impl std::hash::Hash for Text {
    fn hash<H: std::hash::Hasher>(&self, hasher: &mut H) {
        (**self).hash(hasher);
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl std::fmt::Display for Text {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self)
    }
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self(text.into()))
    }
}

/// Named values, in the order of their names.
pub(crate) type Fields = Vec<(Text, Value)>;

/// Saves hold the names of these variants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Value {
    Unit,
    Bool(bool),
    Int(i64),
    Float(f32),
    Char(char),
    Text(Text),
    Entity(Entity),
    Timer(Timer),
    List(Vec<Value>),
    Map(Fields),
}

/// What a value may still hold before it passes the limits.
struct Room {
    items: usize,
    text: usize,
}

impl Value {
    /// A copy of what a script made.
    pub(super) fn of(value: &Dynamic) -> Result<Self, Fault> {
        Self::within(value, 0, &mut Room { items: limits::ITEMS, text: limits::TEXT })
    }

    fn within(value: &Dynamic, depth: usize, room: &mut Room) -> Result<Self, Fault> {
        let spend = |left: &mut usize, amount, limit, unit| {
            let past = || Fault::new(format!("it is past the limit of {limit} {unit}"));
            left.checked_sub(amount).map(|rest| *left = rest).ok_or_else(past)
        };
        if depth > limits::VALUE_DEPTH {
            return Err(too_deep());
        }
        Ok(if let Ok(number) = value.as_float() {
            Self::Float(canonical(number))
        } else if let Ok(number) = value.as_int() {
            Self::Int(number)
        } else if let Ok(truth) = value.as_bool() {
            Self::Bool(truth)
        } else if value.is_unit() {
            Self::Unit
        } else if let Ok(letter) = value.as_char() {
            Self::Char(letter)
        } else if let Ok(text) = value.as_immutable_string_ref() {
            spend(&mut room.text, text.len(), limits::TEXT, "bytes of text")?;
            Self::Text(Text(text.clone()))
        } else if let Ok(items) = value.as_array_ref() {
            spend(&mut room.items, items.len(), limits::ITEMS, "items")?;
            let item =
                |(at, item)| Self::within(item, depth + 1, room).map_err(|fault| fault.at(at));
            Self::List(items.iter().enumerate().map(item).collect::<Result<_, _>>()?)
        } else if let Ok(map) = value.as_map_ref() {
            spend(&mut room.items, map.len(), limits::ITEMS, "items")?;
            let mut fields = Fields::with_capacity(map.len());
            for (key, item) in map.iter() {
                spend(&mut room.text, key.len(), limits::TEXT, "bytes of text")?;
                let item = Self::within(item, depth + 1, room).map_err(|fault| fault.under(key))?;
                fields.push((key.as_str().into(), item));
            }
            Self::Map(fields)
        } else if let Some(entity) = value.read_lock::<Entity>() {
            Self::Entity(*entity)
        } else if let Some(timer) = value.read_lock::<Timer>() {
            Self::Timer(*timer)
        } else {
            return Err(not_data(value));
        })
    }

    pub(super) fn to_dynamic(&self) -> Dynamic {
        match self {
            Self::Unit => Dynamic::UNIT,
            Self::Bool(truth) => Dynamic::from_bool(*truth),
            Self::Int(number) => Dynamic::from_int(*number),
            Self::Float(number) => Dynamic::from_float(*number),
            Self::Char(letter) => Dynamic::from_char(*letter),
            Self::Text(text) => text.0.clone().into(),
            Self::Entity(entity) => Dynamic::from(*entity),
            Self::Timer(timer) => Dynamic::from(*timer),
            Self::List(items) => items.iter().map(Self::to_dynamic).collect::<Array>().into(),
            Self::Map(fields) => map_of(fields.iter().map(|(key, value)| (key, value))),
        }
    }

    pub(super) fn to_data(&self) -> Data {
        match self {
            Self::Unit => Data::Null,
            Self::Bool(truth) => Data::Bool(*truth),
            Self::Int(number) => Data::Int((*number).into()),
            Self::Float(number) => Data::of_f32(*number),
            Self::Char(letter) => Data::Text(letter.to_string()),
            Self::Text(text) => Data::Text(text.to_string()),
            Self::Entity(entity) => Data::Text(entity.to_string()),
            Self::Timer(timer) => Data::List(timer.0.map(|word| Data::Int(word.into())).into()),
            Self::List(items) => Data::List(items.iter().map(Self::to_data).collect()),
            Self::Map(fields) => data_of(None, fields),
        }
    }

    /// Whether `other` has the same contents, bit for bit.
    pub(super) fn matches(&self, other: &Dynamic) -> bool {
        match self {
            Self::Unit => other.is_unit(),
            Self::Bool(truth) => other.as_bool() == Ok(*truth),
            Self::Int(number) => other.as_int() == Ok(*number),
            Self::Float(number) => other.as_float().map(f32::to_bits) == Ok(number.to_bits()),
            Self::Char(letter) => other.as_char() == Ok(*letter),
            Self::Text(text) => other.as_immutable_string_ref().is_ok_and(|other| *other == text.0),
            Self::Entity(entity) => other.read_lock::<Entity>().is_some_and(|it| *it == *entity),
            Self::Timer(timer) => other.read_lock::<Timer>().is_some_and(|it| *it == *timer),
            Self::List(items) => other.as_array_ref().is_ok_and(|other| {
                items.len() == other.len() && items.iter().zip(&*other).all(|(a, b)| a.matches(b))
            }),
            Self::Map(fields) => other.as_map_ref().is_ok_and(|other| {
                let mut pairs = fields.iter().zip(&*other);
                fields.len() == other.len()
                    && pairs.all(|((a, x), (b, y))| **a == *b.as_str() && x.matches(y))
            }),
        }
    }

    fn kind(&self) -> &'static str {
        match self {
            Self::Unit => "`()`",
            Self::Bool(_) => "`true` or `false`",
            Self::Int(_) => "a whole number",
            Self::Float(_) => "a decimal number",
            Self::Char(_) => "a character",
            Self::Text(_) => "a string",
            Self::Entity(_) => "an entity",
            Self::Timer(_) => "a timer",
            Self::List(_) => "an array",
            Self::Map(_) => "a map",
        }
    }

    /// Whether a field with this default can hold `value` as it is. One that starts as `()` can hold
    /// anything.
    fn admits(&self, value: &Self) -> bool {
        matches!(self, Self::Unit) || std::mem::discriminant(self) == std::mem::discriminant(value)
    }

    /// `value`, for a field with this default.
    pub(super) fn fit(&self, value: Self) -> Result<Self, Fault> {
        match (self, value) {
            (Self::Float(_), Self::Int(number)) => Ok(Self::Float(number as f32)),
            (Self::Int(_), Self::Float(number)) if is_whole(number) => Ok(Self::Int(number as i64)),
            (_, value) if self.admits(&value) => Ok(value),
            (_, value) => Err(Fault::new(format!(
                "expected {}, like its default, but found {}",
                self.kind(),
                value.kind()
            ))),
        }
    }
}

/// Whether an `i64` can hold `number` exactly.
pub(super) fn is_whole(number: f32) -> bool {
    number.fract() == 0.0 && number.abs() < 9e18
}

/// Processors differ in the bits of the NaNs that they make.
#[inline]
pub(super) fn canonical(number: f32) -> f32 {
    if number.is_nan() { f32::from_bits(0x7FC0_0000) } else { number }
}

#[cold]
pub(super) fn too_deep() -> Fault {
    Fault::new(format!("it is nested past the limit of {} levels", limits::VALUE_DEPTH))
}

#[cold]
pub(super) fn not_data(value: &Dynamic) -> Fault {
    let name = value.type_name().rsplit("::").next().unwrap_or_default();
    Fault::new(format!("a value of the type `{name}` cannot leave a script; only data can"))
}

fn map_of<'a>(fields: impl Iterator<Item = (&'a Text, &'a Value)>) -> Dynamic {
    Dynamic::from_map(order::tree_of(
        fields.map(|(key, value)| ((&**key).into(), value.to_dynamic())),
    ))
}

/// The fields that a script declares, with their defaults.
///
/// A stored record holds only the fields that were given or have changed. The others follow their
/// defaults, so that an edited default reaches living entities and a changed value stays.
#[derive(Clone, Default)]
pub(super) struct Shape(pub(super) Fields);

impl Shape {
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| &**name)
    }

    /// The value of the field `at` in `stored`. One from a version of the script in which the field
    /// was of another kind gives way to the default.
    #[inline]
    pub(super) fn get<'a>(&'a self, at: usize, stored: &'a Fields) -> &'a Value {
        let (name, default) = &self.0[at];
        match stored.iter().find(|field| field.0 == *name) {
            Some((_, value)) if default.admits(value) => value,
            _ => default,
        }
    }

    /// The record as a script sees it.
    pub(super) fn open(&self, stored: &Fields) -> Dynamic {
        map_of(self.0.iter().enumerate().map(|(at, (name, _))| (name, self.get(at, stored))))
    }

    /// The record that a script made from `stored`. Fields that it left out get their defaults.
    pub(super) fn close(&self, value: &Dynamic, stored: &Fields) -> Result<Fields, Fault> {
        let Ok(map) = value.as_map_ref() else {
            return Err(Fault::new("expected a map of its fields, such as `#{}`"));
        };
        let mut record = Fields::new();
        for (key, item) in map.iter() {
            let Some((name, default)) = self.0.iter().find(|field| *field.0 == *key.as_str())
            else {
                return Err(Fault::no_field(key, self.names()));
            };
            if !default.matches(item) || stored.iter().any(|field| field.0 == *name) {
                let item = Value::of(item).and_then(|item| default.fit(item));
                record.push((name.clone(), item.map_err(|fault| fault.under(key))?));
            }
        }
        Ok(record)
    }

    /// Whether `value` is what [`open`](Self::open) gives.
    pub(super) fn matches(&self, value: &Dynamic, stored: &Fields) -> bool {
        value.as_map_ref().is_ok_and(|map| {
            let same = |(at, (key, item)): (usize, (&rhai::Identifier, _))| {
                *self.0[at].0 == *key.as_str() && self.get(at, stored).matches(item)
            };
            map.len() == self.0.len() && map.iter().enumerate().all(same)
        })
    }
}

/// `stored` as data, with the defaults of its `shape` if that is known.
pub(super) fn data_of(shape: Option<&Shape>, stored: &Fields) -> Data {
    let field = |(at, (name, value)): (usize, &(Text, Value))| {
        (name.to_string(), shape.map_or(value, |shape| shape.get(at, stored)).to_data())
    };
    Data::Map(shape.map_or(stored, |shape| &shape.0).iter().enumerate().map(field).collect())
}

/// Gives the field `name` of `record` a value.
pub(super) fn set(record: &mut Fields, name: &Text, value: Value) {
    match record.binary_search_by(|field| field.0.cmp(name)) {
        Ok(at) => record[at].1 = value,
        Err(at) => record.insert(at, (name.clone(), value)),
    }
}
