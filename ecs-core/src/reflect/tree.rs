//! All that a value tells serde, kept so that it can be compared, rewritten or read again.

use super::problem::Problem;
use crate::base::data::Data;
use crate::base::hash::{combine, name_key};
use serde::ser::{self, Serialize, Serializer};

type Name = &'static str;

/// Each option, newtype and variant is a level, so this is well past what a save or a script takes.
const MAX_DEPTH: usize = 400;

pub(crate) struct Tree {
    /// The hash of the name of its type, as far as serde knows that, and of the newtypes around it.
    label: u64,
    pub(crate) form: Form,
}

pub(crate) enum Form {
    Unit,
    UnitStruct,
    Bool(bool),
    Int(i128),
    /// A whole number past `i128::MAX`.
    Huge(u128),
    F32(f32),
    F64(f64),
    Char(char),
    Text(String),
    Bytes(Vec<u8>),
    Option(Option<Box<Tree>>),
    List(Vec<Tree>),
    Tuple(Vec<Tree>),
    Map(Vec<(Tree, Tree)>),
    Struct(Vec<(Name, Tree)>),
    /// The data of a newtype variant is its one value, and that of another a tuple or a struct.
    Variant(Name, Option<Box<Tree>>),
}

impl Tree {
    fn new(label: Name, form: Form) -> Self {
        Self { label: name_key(label), form }
    }

    /// The readable form of `value`. A newtype is its one field.
    pub(crate) fn of(value: &dyn erased_serde::Serialize) -> Result<Self, Problem> {
        value.serialize(Growing { depth: 0 })
    }

    pub(crate) fn into_data(self) -> Data {
        match self.form {
            Form::Unit | Form::UnitStruct | Form::Option(None) => Data::Null,
            Form::Bool(truth) => Data::Bool(truth),
            Form::Int(number) => Data::Int(number),
            Form::Huge(number) => Data::Text(number.to_string()),
            Form::F32(number) => Data::of_f32(number),
            Form::F64(number) => Data::Float(number),
            Form::Char(letter) => Data::Text(letter.into()),
            Form::Text(text) => Data::Text(text),
            Form::Bytes(bytes) => {
                Data::List(bytes.iter().map(|&it| Data::Int(it.into())).collect())
            }
            Form::Option(Some(inner)) => inner.into_data(),
            Form::List(items) | Form::Tuple(items) => {
                Data::List(items.into_iter().map(Self::into_data).collect())
            }
            Form::Map(entries) => {
                let text = |key: Self| match key.into_data() {
                    Data::Text(text) => text,
                    other => other.to_string(),
                };
                Data::Map(entries.into_iter().map(|it| (text(it.0), it.1.into_data())).collect())
            }
            Form::Struct(fields) => {
                Data::Map(fields.into_iter().map(|it| (it.0.into(), it.1.into_data())).collect())
            }
            Form::Variant(name, None) => Data::Text(name.into()),
            Form::Variant(name, Some(data)) => Data::Map(vec![(name.into(), data.into_data())]),
        }
    }

    /// A hash of the types in `value` and of nothing else, whatever the order of its lists and maps.
    pub(crate) fn shape_of(value: &dyn erased_serde::Serialize) -> Option<u64> {
        Self::of(value).ok().map(|tree| tree.shape())
    }

    fn shape(&self) -> u64 {
        let inside = match &self.form {
            Form::Option(Some(inner)) => inner.shape(),
            Form::List(items) => items.iter().map(Self::shape).fold(0, u64::wrapping_add),
            Form::Tuple(items) => items.iter().map(Self::shape).fold(0, combine),
            Form::Map(entries) => {
                let shapes = entries.iter().map(|(key, item)| combine(key.shape(), item.shape()));
                shapes.fold(0, u64::wrapping_add)
            }
            Form::Struct(fields) => {
                let shapes =
                    fields.iter().map(|(name, item)| combine(name_key(name), item.shape()));
                shapes.fold(0, combine)
            }
            Form::Variant(name, data) => {
                combine(name_key(name), data.as_deref().map_or(0, Self::shape))
            }
            _ => 0,
        };
        combine(self.label, inside)
    }
}

#[derive(Clone, Copy)]
struct Growing {
    depth: usize,
}

type Grown = Result<Tree, Problem>;

impl Growing {
    fn inner<T: Serialize + ?Sized>(self, value: &T) -> Grown {
        if self.depth == MAX_DEPTH {
            return Err(Problem::new("it nests too deeply"));
        }
        value.serialize(Self { depth: self.depth + 1 })
    }

    fn open(self, label: Name, variant: Option<Name>, form: Form) -> Result<Open, Problem> {
        Ok(Open { growing: self, tree: Tree::new(label, form), variant, key: None })
    }
}

macro_rules! leaves {
    ($($method:ident($($name:ident: $ty:ty),*) $label:expr => $form:expr;)*) => {$(
        fn $method(self, $($name: $ty),*) -> Grown {
            Ok(Tree::new($label, $form))
        }
    )*};
}

macro_rules! branches {
    ($($method:ident($($name:tt: $ty:ty),*) $label:expr, $variant:expr => $form:ident;)*) => {$(
        fn $method(self, $($name: $ty),*) -> Result<Open, Problem> {
            self.open($label, $variant, Form::$form(Vec::new()))
        }
    )*};
}

impl Serializer for Growing {
    type Ok = Tree;
    type Error = Problem;
    type SerializeSeq = Open;
    type SerializeTuple = Open;
    type SerializeTupleStruct = Open;
    type SerializeTupleVariant = Open;
    type SerializeMap = Open;
    type SerializeStruct = Open;
    type SerializeStructVariant = Open;

    leaves! {
        serialize_bool(it: bool) "bool" => Form::Bool(it);
        serialize_i8(it: i8) "i8" => Form::Int(it.into());
        serialize_i16(it: i16) "i16" => Form::Int(it.into());
        serialize_i32(it: i32) "i32" => Form::Int(it.into());
        serialize_i64(it: i64) "i64" => Form::Int(it.into());
        serialize_i128(it: i128) "i128" => Form::Int(it);
        serialize_u8(it: u8) "u8" => Form::Int(it.into());
        serialize_u16(it: u16) "u16" => Form::Int(it.into());
        serialize_u32(it: u32) "u32" => Form::Int(it.into());
        serialize_u64(it: u64) "u64" => Form::Int(it.into());
        serialize_u128(it: u128) "u128" => i128::try_from(it).map_or(Form::Huge(it), Form::Int);
        serialize_f32(it: f32) "f32" => Form::F32(it);
        serialize_f64(it: f64) "f64" => Form::F64(it);
        serialize_char(it: char) "char" => Form::Char(it);
        serialize_str(it: &str) "str" => Form::Text(it.to_owned());
        serialize_bytes(it: &[u8]) "[u8]" => Form::Bytes(it.to_owned());
        serialize_none() "None" => Form::Option(None);
        serialize_unit() "()" => Form::Unit;
        serialize_unit_struct(name: Name) name => Form::UnitStruct;
        serialize_unit_variant(name: Name, _index: u32, it: Name) name => Form::Variant(it, None);
    }

    branches! {
        serialize_seq(_: Option<usize>) "[]", None => List;
        serialize_tuple(_: usize) "(,)", None => Tuple;
        serialize_tuple_struct(name: Name, _: usize) name, None => Tuple;
        serialize_tuple_variant(name: Name, _: u32, it: Name, _: usize) name, Some(it) => Tuple;
        serialize_map(_: Option<usize>) "{}", None => Map;
        serialize_struct(name: Name, _: usize) name, None => Struct;
        serialize_struct_variant(name: Name, _: u32, it: Name, _: usize) name, Some(it) => Struct;
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Grown {
        Ok(Tree::new("Some", Form::Option(Some(Box::new(self.inner(value)?)))))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, label: Name, value: &T) -> Grown {
        let inner = self.inner(value)?;
        Ok(Tree { label: combine(name_key(label), inner.label), ..inner })
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        label: Name,
        _: u32,
        variant: Name,
        value: &T,
    ) -> Grown {
        Ok(Tree::new(label, Form::Variant(variant, Some(Box::new(self.inner(value)?)))))
    }
}

/// A list, tuple, map or struct that is being filled, and the variant whose data it is.
struct Open {
    growing: Growing,
    tree: Tree,
    variant: Option<Name>,
    /// The key whose value comes next.
    key: Option<Tree>,
}

impl Open {
    /// Adds the next item, key, value or field.
    fn add(&mut self, name: Name, item: Tree) {
        match &mut self.tree.form {
            Form::List(items) | Form::Tuple(items) => items.push(item),
            Form::Struct(fields) => fields.push((name, item)),
            Form::Map(entries) => match self.key.take() {
                Some(key) => entries.push((key, item)),
                None => self.key = Some(item),
            },
            _ => unreachable!("nothing else is opened"),
        }
    }

    fn close(self) -> Tree {
        let Some(variant) = self.variant else { return self.tree };
        Tree { label: self.tree.label, form: Form::Variant(variant, Some(Box::new(self.tree))) }
    }
}

macro_rules! open {
    ($($kind:ident: $($method:ident($($key:ident)?) $name:expr),*;)*) => {$(
        impl ser::$kind for Open {
            type Ok = Tree;
            type Error = Problem;

            $(fn $method<T>(&mut self, $($key: Name,)? value: &T) -> Result<(), Problem>
            where
                T: Serialize + ?Sized,
            {
                self.growing.inner(value).map(|item| self.add($name, item))
            })*

            fn end(self) -> Grown {
                Ok(self.close())
            }
        }
    )*};
}

open! {
    SerializeSeq: serialize_element() "";
    SerializeTuple: serialize_element() "";
    SerializeTupleStruct: serialize_field() "";
    SerializeTupleVariant: serialize_field() "";
    SerializeMap: serialize_key() "", serialize_value() "";
    SerializeStruct: serialize_field(name) name;
    SerializeStructVariant: serialize_field(name) name;
}
