//! Writing values in the compact encoding.

use super::{MAX_NAME, tag};
use crate::base::hash::Map;
use crate::reflect::problem::Problem;
use crate::save::trail::{MAX_DEPTH, too_deep};
use serde::Serialize;
use serde::ser::{self, Serializer};

type Done = Result<(), Problem>;

pub(super) struct Encoder {
    bytes: Vec<u8>,
    numbers: Map<&'static str, usize>,
    /// The same by address and length, which are quicker to hash.
    seen: Map<(usize, usize), usize>,
    depth: usize,
}

impl Encoder {
    /// Writes on after `bytes`, inside `depth` levels.
    pub(super) fn after(bytes: Vec<u8>, depth: usize) -> Self {
        Self { bytes, numbers: Map::default(), seen: Map::default(), depth }
    }

    pub(super) fn finish(self) -> Vec<u8> {
        self.bytes
    }

    fn byte(&mut self, byte: u8) -> Done {
        self.bytes.push(byte);
        Ok(())
    }

    fn number(&mut self, tag: u8, mut number: u128) -> Done {
        self.bytes.push(tag);
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.byte(number as u8)
    }

    fn counted(&mut self, tag: u8, bytes: &[u8]) -> Done {
        self.number(tag, bytes.len() as u128)?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn name(&mut self, name: &'static str) -> Done {
        let address = (name.as_ptr().addr(), name.len());
        let number = match self.seen.get(&address) {
            Some(&number) => number,
            None if name.len() > MAX_NAME => return self.counted(tag::STRING, name.as_bytes()),
            None => {
                let next = self.numbers.len();
                let number = *self.numbers.entry(name).or_insert(next);
                self.seen.insert(address, number);
                if number == next {
                    return self.counted(tag::NEW_NAME, name.as_bytes());
                }
                number
            }
        };
        match u8::try_from(number + usize::from(tag::FIRST_NAME)) {
            Ok(short) => self.byte(short),
            Err(_) => self.number(tag::NAME, number as u128),
        }
    }

    fn open(&mut self, tag: u8) -> Result<&mut Self, Problem> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.byte(tag).map(|()| self)
    }

    fn close(&mut self) -> Done {
        self.depth -= 1;
        self.byte(tag::END)
    }

    /// Starts the map of one entry that a variant with data is.
    fn variant(&mut self, name: &'static str) -> Result<&mut Self, Problem> {
        self.open(tag::MAP)?.name(name).map(|()| self)
    }
}

macro_rules! widen {
    ($wide:ident: $($method:ident $int:ty),*) => {$(
        fn $method(self, value: $int) -> Done {
            self.$wide(value.into())
        }
    )*};
}

impl Serializer for &mut Encoder {
    type Ok = ();
    type Error = Problem;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    widen!(serialize_i128: serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64);
    widen!(serialize_u128: serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);

    fn serialize_bool(self, value: bool) -> Done {
        self.byte(if value { tag::TRUE } else { tag::FALSE })
    }

    fn serialize_i128(self, value: i128) -> Done {
        match u128::try_from(value) {
            Ok(value) => self.serialize_u128(value),
            Err(_) => self.number(tag::NEGATIVE, !value as u128),
        }
    }

    fn serialize_u128(self, value: u128) -> Done {
        if value < tag::UNIT.into() {
            self.byte(value as u8)
        } else {
            self.number(tag::POSITIVE, value)
        }
    }

    fn serialize_f32(self, value: f32) -> Done {
        self.bytes.push(tag::F32);
        self.bytes.extend(value.to_le_bytes());
        Ok(())
    }

    fn serialize_f64(self, value: f64) -> Done {
        self.bytes.push(tag::F64);
        self.bytes.extend(value.to_le_bytes());
        Ok(())
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, value: &str) -> Done {
        self.counted(tag::STRING, value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.counted(tag::BYTES, value)
    }

    fn serialize_none(self) -> Done {
        self.byte(tag::NONE)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self.open(tag::SOME)?)?;
        self.depth -= 1;
        Ok(())
    }

    fn serialize_unit(self) -> Done {
        self.byte(tag::UNIT)
    }

    fn serialize_unit_struct(self, _: &'static str) -> Done {
        self.byte(tag::UNIT)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Done {
        self.name(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Done {
        value.serialize(self.variant(variant)?)?;
        self.close()
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Problem> {
        self.open(tag::LIST)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Problem> {
        self.open(tag::LIST)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self, Problem> {
        self.open(tag::LIST)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self, Problem> {
        self.variant(variant)?.open(tag::LIST)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Problem> {
        self.open(tag::MAP)
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, Problem> {
        self.open(tag::MAP)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self, Problem> {
        self.variant(variant)?.open(tag::MAP)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// Each with its methods, and how many lists or maps it has open.
macro_rules! containers {
    ($($shape:ident $open:literal: $($method:ident $(($key:ident))?)+;)*) => {$(
        impl ser::$shape for &mut Encoder {
            type Ok = ();
            type Error = Problem;

            $(
                fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> Done {
                    $(self.name($key)?;)?
                    value.serialize(&mut **self)
                }
            )+

            fn end(self) -> Done {
                (0..$open).try_for_each(|_| self.close())
            }
        }
    )*};
}

containers! {
    SerializeSeq 1: serialize_element;
    SerializeTuple 1: serialize_element;
    SerializeTupleStruct 1: serialize_field;
    SerializeTupleVariant 2: serialize_field;
    SerializeMap 1: serialize_key serialize_value;
    SerializeStruct 1: serialize_field (key);
    SerializeStructVariant 2: serialize_field (key);
}
