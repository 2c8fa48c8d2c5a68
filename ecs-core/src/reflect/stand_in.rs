//! A value of any type, to stand in for one that is wrong or missing, or to show the form of its type.

use super::handles::AN_ENTITY;
use super::problem::Problem;
use crate::base::entity::Entity;
use serde::de::value::{MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{Deserializer, Expected, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;
use std::iter::repeat_n;

/// What stands in for a string.
pub(crate) const TEXT: &str = "?";

/// Holds how many more values it may be made of, since a type can be endless.
#[derive(Clone, Copy)]
pub(crate) struct StandIn(usize);

impl StandIn {
    pub(crate) const WHOLE: Self = Self(1 << 12);

    /// The stand-in for each of `count` values inside this one.
    fn share(self, count: usize) -> Result<Self, Problem> {
        let each = Some(self.0 / count.max(2)).filter(|&each| each != 0);
        each.map(Self).ok_or_else(|| serde::de::Error::custom("too large to stand in for"))
    }
}

impl IntoDeserializer<'_, Problem> for StandIn {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! answers {
    ($visitor:ident, $this:ident; $($method:ident($($name:tt: $ty:ty),*) $answer:expr;)*) => {$(
        fn $method<V: Visitor<'de>>($this, $($name: $ty,)* $visitor: V) -> Result<V::Value, Problem> {
            $answer
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for StandIn {
    type Error = Problem;

    forward_to_deserialize_any! { i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 identifier ignored_any }

    answers! { visitor, self;
        deserialize_any() match (&visitor as &dyn Expected).to_string() == AN_ENTITY {
            true => visitor.visit_u64(Entity::DEAD.to_bits()),
            false => visitor.visit_u8(1),
        };
        deserialize_bool() visitor.visit_bool(false);
        deserialize_char() visitor.visit_str(TEXT);
        deserialize_str() visitor.visit_str(TEXT);
        deserialize_string() visitor.visit_str(TEXT);
        deserialize_bytes() visitor.visit_bytes(&[]);
        deserialize_byte_buf() visitor.visit_bytes(&[]);
        deserialize_option() visitor.visit_none();
        deserialize_unit() visitor.visit_unit();
        deserialize_unit_struct(_: &'static str) visitor.visit_unit();
        deserialize_newtype_struct(_: &'static str) visitor.visit_newtype_struct(self.share(1)?);
        deserialize_seq() self.deserialize_tuple(0, visitor);
        deserialize_tuple(length: usize)
            visitor.visit_seq(SeqDeserializer::new(repeat_n(self.share(length)?, length)));
        deserialize_tuple_struct(_: &'static str, length: usize) self.deserialize_tuple(length, visitor);
        deserialize_map() visitor.visit_map(MapDeserializer::new(repeat_n((self, self), 0)));
        deserialize_struct(_: &'static str, fields: Names) self.deserialize_tuple(fields.len(), visitor);
        deserialize_enum(_: &'static str, variants: Names) {
            let contents = self.share(1)?;
            let first = variants.iter().take(1).map(|&name| (name, contents));
            visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(first)))
        };
    }
}
