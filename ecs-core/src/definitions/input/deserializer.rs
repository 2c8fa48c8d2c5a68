//! What each kind of type accepts.
//!
//! A wrong number, truth value or string is recorded and a stand-in is handed over, so that reading
//! goes on to the part's other mistakes.

use super::access::{Key, visit_entries};
use super::{Fault, Input, untitled, unwrapped};
use ecs_format::node::{Node, Value};
use serde::de::{Deserializer, Visitor};
use std::fmt::Display;
use std::str::FromStr;

impl Input<'_> {
    /// Records that the value is not `what`, and returns `stand_in`.
    fn instead<T>(&self, what: &str, stand_in: T) -> T {
        let top = self.top();
        let is_quoted = matches!(&top.value, Value::Text(text) if text.parse::<f64>().is_ok() || text.parse::<bool>().is_ok());
        let remedy = if is_quoted && !self.is_key { "; leave out the quotes" } else { "" };
        self.complain_at(top.place, format!("expected {what}, found {}{remedy}", top.describe()));
        stand_in
    }

    fn key<T: FromStr>(&self) -> Option<T> {
        self.top().text().filter(|_| self.is_key)?.parse().ok()
    }

    fn integer<T>(&self, range: [T; 2], stand_in: T) -> T
    where
        T: TryFrom<i128> + TryFrom<u128> + FromStr + Display,
    {
        /// Past this, not every whole number is an `f64`.
        const EXACT: f64 = (1_u64 << 53) as f64;

        let (number, is_whole) = match self.top().value {
            Value::Int(number) => (T::try_from(number).ok(), true),
            Value::Huge(number) => (T::try_from(number).ok(), true),
            Value::Float(number, _) if number.fract() == 0.0 && number.abs() < EXACT => {
                (T::try_from(number as i128).ok(), true)
            }
            _ => (self.key(), false),
        };
        number.unwrap_or_else(|| match (is_whole, range) {
            (true, [low, high]) => {
                self.instead(&format!("a number from {low} to {high}"), stand_in)
            }
            (false, _) => self.instead("a whole number", stand_in),
        })
    }

    fn float(&self) -> (f64, f32) {
        match self.top().value {
            Value::Float(wide, narrow) => (wide, narrow),
            Value::Int(number) => (number as f64, number as f32),
            Value::Huge(number) => (number as f64, number as f32),
            _ => self.key().zip(self.key()).unwrap_or_else(|| self.instead("a number", (1.0, 1.0))),
        }
    }
}

macro_rules! integers {
    ($($method:ident $visit:ident $ty:ty,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            visitor.$visit(self.integer([<$ty>::MIN, <$ty>::MAX], 1))
        }
    )*};
}

macro_rules! same_as {
    ($($method:ident $other:ident,)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
            self.$other(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Input<'_> {
    type Error = Fault;

    integers! {
        deserialize_i8 visit_i8 i8, deserialize_i16 visit_i16 i16, deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64, deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8, deserialize_u16 visit_u16 u16, deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64, deserialize_u128 visit_u128 u128,
    }

    same_as! {
        deserialize_char deserialize_str, deserialize_string deserialize_str,
        deserialize_identifier deserialize_any, deserialize_bytes deserialize_any,
        deserialize_byte_buf deserialize_any,
    }

    /// With no type to say how layers merge, the last replaces the others.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.check_depth()?;
        let top = self.top();
        match &top.value {
            &Value::Bool(truth) => visitor.visit_bool(truth),
            &Value::Int(number) => match (u64::try_from(number), i64::try_from(number)) {
                (Ok(number), _) => visitor.visit_u64(number),
                (_, Ok(number)) => visitor.visit_i64(number),
                _ => visitor.visit_i128(number),
            },
            &Value::Huge(number) => visitor.visit_u128(number),
            &Value::Float(number, _) => visitor.visit_f64(number),
            Value::Named(name, None) if name == "None" && self.guess(2) == 0 => {
                visitor.visit_none()
            }
            Value::Text(text) | Value::Named(text, None) => visitor.visit_str(text),
            Value::Named(name, Some(inner)) if name == "Some" && self.guess(2) == 0 => {
                visitor.visit_some(self.inner([unwrapped(inner)]))
            }
            // The name is that of a variant, or else that of a struct.
            Value::Named(_, Some(inner)) if self.guess(2) == 1 => {
                self.inner([&**inner]).deserialize_any(visitor)
            }
            Value::Named(name, Some(inner)) => {
                let data = self.inner([unwrapped(inner)]);
                visit_entries(vec![(Key::Field(name), Some(data))], visitor)
            }
            Value::Tuple(items) if items.is_empty() => match self.guess(3) {
                0 => visitor.visit_unit(),
                1 => visit_entries(Vec::new(), visitor),
                _ => self.visit_items(items, visitor),
            },
            Value::Tuple(items) if items.len() == 1 && self.guess(2) == 0 => {
                self.inner(items).deserialize_any(visitor)
            }
            Value::List(items) | Value::Tuple(items) => self.visit_items(items, visitor),
            Value::Table(_) => self.inner([top]).deserialize_map(visitor),
            Value::Removed => Err(Fault::wrong("this cannot be removed on its own".to_owned())),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_bool(match self.top().value {
            Value::Bool(truth) => truth,
            _ => self.key().unwrap_or_else(|| self.instead("`true` or `false`", false)),
        })
    }

    fn deserialize_f32<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f32(match self.float() {
            (wide, narrow) if wide.is_finite() && narrow.is_infinite() => {
                self.instead("a number from -3.4e38 to 3.4e38", 1.0)
            }
            (_, narrow) => narrow,
        })
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_f64(self.float().0)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_str(
            self.top()
                .text()
                .unwrap_or_else(|| self.instead("a string", crate::reflect::stand_in::TEXT)),
        )
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.check_depth()?;
        let mut inner = self.inner([]);
        for &layer in &self.layers {
            match &layer.value {
                Value::Named(name, None) if name == "None" => inner.layers.clear(),
                // TOML has no such value, and only a field can be left out.
                Value::Table(entries) if matches!(&**entries, [(key, Node { value: Value::Bool(true), .. })] if key.text() == Some("None")) => {
                    inner.layers.clear()
                }
                Value::Named(name, Some(some)) if name == "Some" => {
                    inner.layers.push(unwrapped(some))
                }
                _ => inner.layers.push(layer),
            }
        }
        if inner.layers.is_empty() { visitor.visit_none() } else { visitor.visit_some(inner) }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        self.deserialize_unit_struct("", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.struct_fields(Some(name), &[])?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.check_depth()?;
        let peel = |&layer| match self.is_trusted() {
            true => layer,
            false => unwrapped(untitled(layer, Some(name)).unwrap_or(layer)),
        };
        visitor.visit_newtype_struct(self.inner(self.layers.iter().map(peel)))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        match &self.top().value {
            Value::List(items) | Value::Tuple(items) => self.visit_items(items, visitor),
            _ => Err(Fault::expected("a list", self.top())),
        }
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        self.deserialize_tuple_struct("", length, visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let top = untitled(self.top(), Some(name)).unwrap_or(self.top());
        match &top.value {
            Value::List(items) | Value::Tuple(items) if items.len() == length => {
                self.visit_items(items, visitor)
            }
            _ => Err(Fault::expected(&format!("a list of {length}"), top)),
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visit_entries(self.map_entries()?, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let given = self.struct_fields(Some(name), fields)?.into_iter();
        let given = given.map(|(at, input)| (Key::Field(fields[at]), Some(input)));
        let lacked = self.lacked_fields().into_iter().map(|field| (Key::Field(field), None));
        visit_entries(given.chain(lacked).collect(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        visitor.visit_enum(self.variant()?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Fault> {
        visitor.visit_unit()
    }
}
