//! Hashing a value through its `Serialize`, with the same result on every platform.
//!
//! All NaNs hash alike, and so do the two zeros. The entries of a map may come in any order.

use super::problem::Problem;
use super::stack::{Floor, note_running_out};
use crate::base::hash::{combine, name_key};
use serde::Serialize;
use serde::ser::{self, Serializer};

/// The hash of `value`. If its `Serialize` fails, that of what it wrote and of its message. A deep one
/// has its proper hash only inside [`with_enough_stack`](super::stack::with_enough_stack).
pub(crate) fn digest<T: Serialize + ?Sized>(value: &T) -> u64 {
    Hasher::<true>::new(0).finish(value)
}

/// The same as the hash of `(slot, value)`.
#[inline(always)]
pub(super) fn digest_in_slot<T: Serialize>(slot: u32, value: &T) -> u64 {
    let start = combine(0, slot.into());
    // Only what owns memory can be of any depth.
    if const { std::mem::needs_drop::<T>() } {
        Hasher::<true>::new(start).finish(value)
    } else {
        Hasher::<false>::new(start).finish(value)
    }
}

/// It watches the stack if its value may be `DEEP`.
struct Hasher<const DEEP: bool>(u64, Floor);

/// Words that set the parts of a value apart.
const NONE: u64 = name_key("none");
const SOME: u64 = name_key("some");
const LIST: u64 = name_key("list");
const END: u64 = name_key("end");
const SKIPPED: u64 = name_key("skipped");

const TOO_DEEP: &str = "it is too deep to be hashed";

type Done = Result<(), Problem>;

#[cold]
fn too_deep() -> Done {
    note_running_out();
    Err(Problem::new(TOO_DEEP))
}

impl<const DEEP: bool> Hasher<DEEP> {
    #[inline(always)]
    fn new(start: u64) -> Self {
        Self(start, if DEEP { Floor::below_here() } else { Floor::NONE })
    }

    #[inline(always)]
    fn is_too_deep(&self) -> bool {
        DEEP && self.1.is_reached()
    }

    #[inline(always)]
    fn finish<T: Serialize + ?Sized>(mut self, value: &T) -> u64 {
        match value.serialize(&mut self) {
            Ok(()) => self.0,
            Err(problem) => self.failed(problem),
        }
    }

    #[cold]
    fn failed(self, problem: Problem) -> u64 {
        // How far it got in a value that is too deep depends on the build.
        let message = problem.to_string();
        combine(if message == TOO_DEEP { 0 } else { self.0 }, name_key(&message))
    }

    #[inline(always)]
    fn word(&mut self, word: u64) -> Done {
        self.0 = combine(self.0, word);
        Ok(())
    }
}

/// Hashes a value that is inside another. A method would be one more to compile for each type.
macro_rules! inner {
    ($hasher:expr, $value:expr) => {
        if $hasher.is_too_deep() { too_deep() } else { $value.serialize(&mut *$hasher) }
    };
}

macro_rules! integers {
    ($($method:ident $int:ty),*) => {$(
        #[inline(always)]
        fn $method(self, value: $int) -> Done {
            self.word(value as u64)
        }
    )*};
}

impl<'a, const DEEP: bool> Serializer for &'a mut Hasher<DEEP> {
    type Ok = ();
    type Error = Problem;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Entries<'a, DEEP>;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    integers! {
        serialize_bool bool, serialize_char char, serialize_i8 i8, serialize_i16 i16,
        serialize_i32 i32, serialize_i64 i64, serialize_u8 u8, serialize_u16 u16,
        serialize_u32 u32, serialize_u64 u64
    }

    fn serialize_i128(self, value: i128) -> Done {
        self.serialize_u128(value as u128)
    }

    fn serialize_u128(self, value: u128) -> Done {
        self.word(value as u64)?;
        self.word((value >> 64) as u64)
    }

    #[inline(always)]
    fn serialize_f32(self, value: f32) -> Done {
        self.serialize_f64(value.into())
    }

    #[inline(always)]
    fn serialize_f64(self, value: f64) -> Done {
        // Adding zero turns a negative zero into a positive one, and changes nothing else.
        self.word(if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() })
    }

    fn serialize_str(self, value: &str) -> Done {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Done {
        self.word(value.len() as u64)?;
        value.chunks(8).try_for_each(|chunk| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.word(u64::from_le_bytes(word))
        })
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.word(NONE)
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.word(SOME)?;
        inner!(self, value)
    }

    #[inline]
    fn serialize_unit(self) -> Done {
        self.word(END)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &'static str) -> Done {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, variant: &'static str) -> Done {
        self.word(name_key(variant))
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        inner!(self, value)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Done {
        self.word(name_key(variant))?;
        inner!(self, value)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Problem> {
        self.word(LIST).map(|()| self)
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, Problem> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Self, Problem> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self, Problem> {
        self.word(name_key(variant)).map(|()| self)
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Entries<'a, DEEP>, Problem> {
        Ok(Entries { entry: Hasher(0, self.1), outer: self, sum: 0 })
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, Problem> {
        Ok(self)
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Self, Problem> {
        self.word(name_key(variant)).map(|()| self)
    }

    /// The default compiles five more functions for each type of list.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Done {
        self.word(LIST)?;
        for item in items {
            inner!(self, item)?;
        }
        self.word(END)
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<const DEEP: bool> ser::SerializeSeq for &mut Hasher<DEEP> {
    type Ok = ();
    type Error = Problem;

    #[inline(always)]
    fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        inner!(*self, value)
    }

    #[inline]
    fn end(self) -> Done {
        self.word(END)
    }
}

/// Their lengths and the names of their fields follow from the type, so neither is hashed.
macro_rules! fixed_shapes {
    ($($shape:ident $method:ident $(($key:ty) $skip:ident)?),*) => {$(
        impl<const DEEP: bool> ser::$shape for &mut Hasher<DEEP> {
            type Ok = ();
            type Error = Problem;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(&mut self, $(_: $key,)? value: &T) -> Done {
                inner!(*self, value)
            }

            $(
                #[inline]
                fn $skip(&mut self, _: $key) -> Done {
                    self.word(SKIPPED)
                }
            )?

            #[inline]
            fn end(self) -> Done {
                Ok(())
            }
        }
    )*};
}

fixed_shapes! {
    SerializeTuple serialize_element,
    SerializeTupleStruct serialize_field,
    SerializeTupleVariant serialize_field,
    SerializeStruct serialize_field (&'static str) skip_field,
    SerializeStructVariant serialize_field (&'static str) skip_field
}

/// Sums the hashes of a map's entries, since two equal `HashMap`s list them in different orders.
struct Entries<'a, const DEEP: bool> {
    outer: &'a mut Hasher<DEEP>,
    entry: Hasher<DEEP>,
    sum: u64,
}

impl<const DEEP: bool> ser::SerializeMap for Entries<'_, DEEP> {
    type Ok = ();
    type Error = Problem;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Done {
        self.entry.0 = 0;
        inner!(&mut self.entry, key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Done {
        inner!(&mut self.entry, value)?;
        self.sum = self.sum.wrapping_add(self.entry.0);
        Ok(())
    }

    fn end(self) -> Done {
        self.outer.word(self.sum)
    }
}

#[cfg(test)]
mod tests {
    use super::digest;
    use std::collections::HashMap;

    #[test]
    fn nans_are_alike_and_so_are_zeros() {
        assert_eq!(digest(&f32::NAN), digest(&f32::from_bits(0xFFC0_1234)));
        assert_eq!(digest(&-0.0_f32), digest(&0.0_f32));
        assert_ne!(digest(&f32::from_bits(1)), digest(&0.0_f32));
        assert_ne!(digest(&f32::NAN), digest(&f32::INFINITY));
    }

    #[test]
    fn the_order_of_a_map_does_not_count_but_its_pairing_does() {
        let map = |shift| (0..50).map(|key| (key, (key + shift) % 50)).collect::<HashMap<_, _>>();
        assert_eq!(digest(&map(0)), digest(&map(0)));
        assert_ne!(digest(&map(0)), digest(&map(1)));
    }

    #[test]
    fn moving_an_item_between_neighbours_counts() {
        assert_ne!(digest(&(vec![1], vec![2, 3])), digest(&(vec![1, 2], vec![3])));
        assert_ne!(digest(&("ab", "c")), digest(&("a", "bc")));
        assert_ne!(digest(&(Some(0), None::<u8>)), digest(&(None::<u8>, Some(0))));
    }
}
