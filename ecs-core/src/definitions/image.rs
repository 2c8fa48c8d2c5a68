//! Typed values as trees, so that a reload can compare and merge them field by field.

use super::input::Fault;
use ecs_format::node::{Node, Value};
use ecs_format::problem::Place;
use serde::ser::{self, Serialize, Serializer};
use std::collections::BTreeMap;

pub(crate) fn image<T: Serialize + ?Sized>(value: &T) -> Result<Node, Fault> {
    value.serialize(Imager).map(node)
}

fn node(value: Value) -> Node {
    Node { place: Place::default(), value }
}

fn by_key(entries: &[(Node, Node)]) -> BTreeMap<String, &Node> {
    entries.iter().map(|(key, item)| (spelling(key), item)).collect()
}

fn spelling(key: &Node) -> String {
    format!("{:?}", key.value)
}

/// Equality, with floats compared by their bits and tables in any order.
pub(crate) fn same(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Huge(a), Value::Huge(b)) => a == b,
        (Value::Float(a, _), Value::Float(b, _)) => a.to_bits() == b.to_bits(),
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Table(a), Value::Table(b)) if a.len() == b.len() => {
            if a.iter().zip(b).all(|(a, b)| same(&a.0, &b.0)) {
                return a.iter().zip(b).all(|(a, b)| same(&a.1, &b.1));
            }
            by_key(a).into_iter().zip(by_key(b)).all(|(a, b)| a.0 == b.0 && same(a.1, b.1))
        }
        (Value::Named(a, inner_a), Value::Named(b, inner_b)) => {
            a == b && same_if_any(inner_a.as_deref(), inner_b.as_deref())
        }
        _ => false,
    }
}

fn same_if_any(a: Option<&Node>, b: Option<&Node>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| same(a, b))
}

/// Gives `live` each field that differs between `old` and `new`, where it still has the old value.
/// Returns whether that changed it.
pub(crate) fn merge(old: &Node, new: &Node, live: &mut Node) -> bool {
    if same(old, new) {
        return false;
    }
    if same(old, live) {
        *live = new.clone();
        return true;
    }
    match (&old.value, &new.value, &mut live.value) {
        (Value::Table(old), Value::Table(new), Value::Table(live)) => merge_tables(old, new, live),
        (Value::Tuple(old), Value::Tuple(new), Value::Tuple(live)) => {
            let items = old.iter().zip(new).zip(live);
            items.fold(false, |changed, ((old, new), live)| merge(old, new, live) | changed)
        }
        (Value::Named(a, Some(old)), Value::Named(b, Some(new)), Value::Named(c, Some(live))) => {
            a == b && b == c && merge(old, new, live)
        }
        _ => false,
    }
}

fn merge_tables(old: &[(Node, Node)], new: &[(Node, Node)], live: &mut Vec<(Node, Node)>) -> bool {
    let (old, mut unseen, mut changed) = (by_key(old), by_key(new), false);
    live.retain_mut(|(key, item)| {
        let key = spelling(key);
        match (old.get(&key), unseen.remove(&key)) {
            (Some(old), Some(new)) => changed |= merge(old, new, item),
            (Some(old), None) if same(old, item) => {
                changed = true;
                return false;
            }
            _ => {}
        }
        true
    });
    unseen.retain(|key, _| !old.contains_key(key));
    live.extend(new.iter().filter(|(key, _)| unseen.contains_key(&spelling(key))).cloned());
    changed || !unseen.is_empty()
}

struct Imager;

/// A list, tuple or table that is being written, and the variant that holds it.
struct Open(Value, Option<&'static str>);

fn named(name: &str, contents: Value) -> Value {
    Value::Named(name.to_owned(), Some(Box::new(node(contents))))
}

/// A tuple of one would read as its item in parentheses.
fn tuple(length: usize) -> Value {
    if length > 1 { Value::Tuple(Vec::new()) } else { Value::List(Vec::new()) }
}

type Done = Result<Value, Fault>;
type Opened = Result<Open, Fault>;
type Name = &'static str;

macro_rules! scalars {
    ($($method:ident($($name:ident: $ty:ty),*) $value:expr;)*) => {$(
        fn $method(self, $($name: $ty),*) -> Done {
            Ok($value)
        }
    )*};
}

impl Serializer for Imager {
    type Ok = Value;
    type Error = Fault;
    type SerializeSeq = Open;
    type SerializeTuple = Open;
    type SerializeTupleStruct = Open;
    type SerializeTupleVariant = Open;
    type SerializeMap = Open;
    type SerializeStruct = Open;
    type SerializeStructVariant = Open;

    scalars! {
        serialize_bool(it: bool) Value::Bool(it);
        serialize_i8(it: i8) Value::Int(it.into());
        serialize_i16(it: i16) Value::Int(it.into());
        serialize_i32(it: i32) Value::Int(it.into());
        serialize_i64(it: i64) Value::Int(it.into());
        serialize_i128(it: i128) Value::Int(it);
        serialize_u8(it: u8) Value::Int(it.into());
        serialize_u16(it: u16) Value::Int(it.into());
        serialize_u32(it: u32) Value::Int(it.into());
        serialize_u64(it: u64) Value::Int(it.into());
        serialize_u128(it: u128) i128::try_from(it).map_or(Value::Huge(it), Value::Int);
        serialize_f32(it: f32) Value::Float(it.into(), it);
        serialize_f64(it: f64) Value::Float(it, it as f32);
        serialize_char(it: char) Value::Text(it.into());
        serialize_str(it: &str) Value::Text(it.into());
        serialize_bytes(it: &[u8]) Value::List(it.iter().map(|&b| node(Value::Int(b.into()))).collect());
        serialize_none() Value::Named("None".to_owned(), None);
        serialize_unit() Value::Tuple(Vec::new());
        serialize_unit_struct(_name: Name) Value::Tuple(Vec::new());
        serialize_unit_variant(_name: Name, _index: u32, variant: Name) Value::Text(variant.into());
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.serialize_newtype_variant("", 0, "Some", value)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Name, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Done {
        Ok(named(variant, Value::Tuple(vec![image(value)?])))
    }

    fn serialize_seq(self, _: Option<usize>) -> Opened {
        Ok(Open(Value::List(Vec::new()), None))
    }

    fn serialize_tuple(self, length: usize) -> Opened {
        Ok(Open(tuple(length), None))
    }

    fn serialize_tuple_struct(self, _: Name, length: usize) -> Opened {
        Ok(Open(tuple(length), None))
    }

    fn serialize_tuple_variant(self, _: Name, _: u32, variant: Name, length: usize) -> Opened {
        Ok(Open(tuple(length), Some(variant)))
    }

    fn serialize_map(self, _: Option<usize>) -> Opened {
        Ok(Open(Value::Table(Vec::new()), None))
    }

    fn serialize_struct(self, _: Name, _: usize) -> Opened {
        Ok(Open(Value::Table(Vec::new()), None))
    }

    fn serialize_struct_variant(self, _: Name, _: u32, variant: Name, _: usize) -> Opened {
        Ok(Open(Value::Table(Vec::new()), Some(variant)))
    }
}

impl Open {
    /// Adds an item, or a key whose value is still to come.
    fn add(&mut self, item: Node) {
        match &mut self.0 {
            Value::List(items) | Value::Tuple(items) => items.push(item),
            Value::Table(entries) => entries.push((item, node(Value::Removed))),
            _ => unreachable!("only lists, tuples and tables are opened"),
        }
    }

    fn set_last(&mut self, item: Node) {
        if let Value::Table(entries) = &mut self.0
            && let Some(last) = entries.last_mut()
        {
            last.1 = item;
        }
    }
}

macro_rules! open {
    ($($kind:ident { $($method:ident($open:ident, $value:ident $(, $key:ident)?) $body:expr;)* })*) => {$(
        impl ser::$kind for Open {
            type Ok = Value;
            type Error = Fault;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<(), Fault> {
                let ($open, $value) = (self, image(value)?);
                $($open.add(node(Value::Text($key.to_owned())));)?
                $body;
                Ok(())
            })*

            fn end(self) -> Done {
                Ok(match self {
                    Self(value, Some(variant)) => named(variant, value),
                    Self(value, None) => value,
                })
            }
        }
    )*};
}

open! {
    SerializeSeq { serialize_element(open, item) open.add(item); }
    SerializeTuple { serialize_element(open, item) open.add(item); }
    SerializeTupleStruct { serialize_field(open, item) open.add(item); }
    SerializeTupleVariant { serialize_field(open, item) open.add(item); }
    SerializeMap {
        serialize_key(open, key) open.add(key);
        serialize_value(open, item) open.set_last(item);
    }
    SerializeStruct { serialize_field(open, item, key) open.set_last(item); }
    SerializeStructVariant { serialize_field(open, item, key) open.set_last(item); }
}
