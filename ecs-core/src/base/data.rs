//! A value as plain data.

use std::fmt;

/// A value in the form that JSON would give it. A struct is a map, a newtype is its field, an
/// [`Entity`](crate::Entity) is text such as `12v1`, and a variant is its name, or a map from its name
/// to its fields. With the `serde` feature it is written and read as that JSON is.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Data {
    /// `()`, `None` or a unit struct.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A whole number.
    Int(i128),
    /// Any other number.
    Float(f64),
    /// A string or a character.
    Text(String),
    /// A sequence or a tuple.
    List(Vec<Data>),
    /// The keys and the values, in their own order.
    Map(Vec<(String, Data)>),
}

impl Data {
    /// The number that is written as `number` is.
    pub(crate) fn of_f32(number: f32) -> Self {
        Self::Float(number.to_string().parse().unwrap_or(number.into()))
    }

    /// The field `key` of a map, or the item of a list whose place is written so.
    pub fn get(&self, key: &str) -> Option<&Self> {
        match self {
            Self::Map(entries) => entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1),
            Self::List(items) => items.get(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    /// As [`get`](Self::get), to change it.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        match self {
            Self::Map(entries) => entries.iter_mut().find(|it| it.0 == key).map(|it| &mut it.1),
            Self::List(items) => items.get_mut(key.parse::<usize>().ok()?),
            _ => None,
        }
    }

    /// What each key of `path` leads to in turn.
    pub fn at(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |data, key| data.get(key))
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |at| if at == 0 { "" } else { ", " };
        match self {
            Self::Null => f.write_str("()"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::List(items) => {
                f.write_str("[")?;
                items.iter().enumerate().try_for_each(|(at, it)| write!(f, "{}{it}", comma(at)))?;
                f.write_str("]")
            }
            Self::Map(entries) => {
                f.write_str("{")?;
                let mut entries = entries.iter().enumerate();
                entries.try_for_each(|(at, (key, it))| write!(f, "{}{key}: {it}", comma(at)))?;
                f.write_str("}")
            }
        }
    }
}
