//! The plain style, in which a value is written with no more than JSON has.
//!
//! Inside a tagged, untagged or flattened type, serde reads a value into a buffer that is made for
//! JSON. So what does not come back from its usual form there may still come back from this one.

use crate::reflect::tree::{Form, Tree};
use serde::ser::{Error, Serialize, Serializer};

/// Writes a value in the plain style.
pub(super) struct Plain<'a>(pub(super) &'a dyn erased_serde::Serialize);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        PlainTree(&Tree::of(self.0).map_err(Error::custom)?).serialize(to)
    }
}

struct PlainTree<'a>(&'a Tree);

impl Serialize for PlainTree<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match &self.0.form {
            Form::Unit | Form::UnitStruct => to.serialize_unit(),
            &Form::Bool(truth) => to.serialize_bool(truth),
            &Form::Int(number) => to.serialize_i128(number),
            &Form::Huge(number) => to.serialize_u128(number),
            &Form::F32(number) => to.serialize_f32(number),
            &Form::F64(number) => to.serialize_f64(number),
            Form::Char(letter) => to.collect_str(letter),
            Form::Text(text) => to.serialize_str(text),
            Form::Bytes(bytes) => to.collect_seq(bytes),
            Form::Option(None) => to.serialize_none(),
            Form::Option(Some(inner)) => Self(inner).serialize(to),
            Form::List(items) | Form::Tuple(items) => to.collect_seq(items.iter().map(Self)),
            Form::Map(entries) => {
                to.collect_map(entries.iter().map(|it| (Self(&it.0), Self(&it.1))))
            }
            Form::Struct(fields) => to.collect_map(fields.iter().map(|it| (it.0, Self(&it.1)))),
            Form::Variant(name, None) => to.serialize_str(name),
            Form::Variant(name, Some(data)) => to.collect_map([(name, Self(data))]),
        }
    }
}
