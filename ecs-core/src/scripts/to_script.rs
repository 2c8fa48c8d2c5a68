//! From a Rust value to a script's, through serde.
//!
//! The value is written over the one from the last call, so a step allocates nothing for values of
//! one shape. Writing it once more after the call shows whether the script changed it.

use super::fault::Fault;
use super::wide::Wide;
use crate::base::entity::Entity;
use crate::base::order;
use crate::mail::timers::Timer;
use rhai::{Array, Dynamic, Map};
use serde::ser::{self, Serialize};
use smallvec::SmallVec;

/// Writes `value` over `slot`, and returns whether that changed it.
#[inline]
pub(super) fn to_script<T: Serialize>(
    value: &T,
    slot: &mut Dynamic,
    wide: &mut Wide,
) -> Result<bool, Fault> {
    let mut changed = false;
    ToScript { slot, notes: Notes { changed: &mut changed, wide } }.put(value)?;
    Ok(changed)
}

struct Notes<'a> {
    changed: &'a mut bool,
    wide: &'a mut Wide,
}

impl Notes<'_> {
    #[inline(always)]
    fn on<'a>(&'a mut self, slot: &'a mut Dynamic) -> ToScript<'a> {
        ToScript { slot, notes: Notes { changed: self.changed, wide: self.wide } }
    }
}

struct ToScript<'a> {
    slot: &'a mut Dynamic,
    notes: Notes<'a>,
}

/// Whether `T` is `U`, or a reference to it. serde gives no other way to tell a handle from the
/// text or numbers that it is written as.
#[inline(always)]
fn is<T: ?Sized, U>() -> bool {
    typeid::of::<T>() == typeid::of::<U>() || typeid::of::<T>() == typeid::of::<&U>()
}

impl<'a> ToScript<'a> {
    #[inline(always)]
    fn put<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Fault> {
        if is::<T, Entity>() {
            self.handle::<Entity>(value)
        } else if is::<T, Timer>() {
            self.handle::<Timer>(value)
        } else {
            value.serialize(self)
        }
    }

    fn handle<H>(mut self, value: &(impl Serialize + ?Sized)) -> Result<(), Fault>
    where
        H: serde::de::DeserializeOwned + Copy + PartialEq + Send + Sync + 'static,
    {
        let mut plain = Dynamic::UNIT;
        let notes = Notes { changed: &mut false, wide: self.notes.wide };
        value.serialize(ToScript { slot: &mut plain, notes })?;
        let handle: H = super::from_script::from_script(&plain, self.notes.wide)?;
        if !self.slot.read_lock::<H>().is_some_and(|old| *old == handle) {
            self.replace(Dynamic::from(handle));
        }
        Ok(())
    }

    #[inline]
    fn replace(&mut self, value: Dynamic) {
        *self.slot = value;
        *self.notes.changed = true;
    }

    /// Always writes, so that nothing that a script did to the old value lasts.
    #[inline]
    fn scalar(self, same: bool, value: Dynamic) -> Result<(), Fault> {
        *self.slot = value;
        *self.notes.changed |= !same;
        Ok(())
    }

    #[inline]
    fn list(mut self) -> List<'a> {
        if !self.slot.is_array() {
            self.replace(Array::new().into());
        }
        List { into: self, variant: None, len: 0 }
    }

    #[inline]
    fn record(mut self) -> Record<'a> {
        if !self.slot.is_map() {
            self.replace(Map::new().into());
        }
        Record { into: self, variant: None, keys: SmallVec::new() }
    }

    /// Makes the slot `#{ variant: inner }`, and runs `work` on the inner value.
    fn variant<R>(&mut self, variant: &str, work: impl FnOnce(ToScript<'_>) -> R) -> R {
        if !self.slot.as_map_ref().is_ok_and(|map| map.len() == 1 && map.contains_key(variant)) {
            self.replace(Dynamic::from_map(order::tree_of([(variant.into(), Dynamic::UNIT)])));
        }
        let mut map = self.slot.as_map_mut().expect("it was just made a map");
        work(self.notes.on(map.get_mut(variant).expect("it was just given this key")))
    }

    /// Runs `work` on the slot, or on what it has under `variant`.
    #[inline(always)]
    fn inside<R>(&mut self, variant: Option<&str>, work: impl FnOnce(ToScript<'_>) -> R) -> R {
        match variant {
            Some(variant) => self.variant(variant, work),
            None => work(self.notes.on(self.slot)),
        }
    }

    #[inline]
    fn entry<T: Serialize + ?Sized>(mut self, key: &str, value: &T) -> Result<(), Fault> {
        let mut map = self.slot.as_map_mut().expect("a record is a map");
        self.notes.wide.shown += 1;
        let slot = match map.get_mut(key) {
            Some(slot) => slot,
            None => {
                *self.notes.changed = true;
                map.entry(key.into()).or_default()
            }
        };
        self.notes.on(slot).put(value).map_err(|fault| fault.under(key))
    }

    /// Drops the entries that are not among the `count` keys that `known` accepts.
    #[inline]
    fn prune(self, count: usize, known: impl Fn(&str) -> bool) {
        let mut map = self.slot.as_map_mut().expect("a record is a map");
        if map.len() != count {
            *self.notes.changed = true;
            map.retain(|key, _| known(key));
        }
    }
}

macro_rules! integers {
    ($($method:ident $int:ty)*) => {$(
        #[inline]
        fn $method(self, number: $int) -> Result<(), Fault> {
            self.serialize_i64(number.into())
        }
    )*};
}

impl<'a> ser::Serializer for ToScript<'a> {
    type Ok = ();
    type Error = Fault;
    type SerializeSeq = List<'a>;
    type SerializeTuple = List<'a>;
    type SerializeTupleStruct = List<'a>;
    type SerializeTupleVariant = List<'a>;
    type SerializeMap = Table<'a>;
    type SerializeStruct = Record<'a>;
    type SerializeStructVariant = Record<'a>;

    integers! {
        serialize_i8 i8 serialize_i16 i16 serialize_i32 i32
        serialize_u8 u8 serialize_u16 u16 serialize_u32 u32
    }

    #[inline]
    fn serialize_bool(self, truth: bool) -> Result<(), Fault> {
        let same = self.slot.as_bool() == Ok(truth);
        self.scalar(same, truth.into())
    }

    #[inline]
    fn serialize_i64(self, number: i64) -> Result<(), Fault> {
        let same = self.slot.as_int() == Ok(number);
        self.scalar(same, number.into())
    }

    #[inline]
    fn serialize_u64(self, number: u64) -> Result<(), Fault> {
        if number.cast_signed() < 0 {
            self.notes.wide.note_integer(number);
        }
        self.serialize_i64(number.cast_signed())
    }

    fn serialize_i128(self, number: i128) -> Result<(), Fault> {
        self.serialize_u128(number.cast_unsigned())
    }

    fn serialize_u128(self, number: u128) -> Result<(), Fault> {
        self.notes.wide.note_long(number);
        self.serialize_i64(number as i64)
    }

    #[inline]
    fn serialize_f32(self, number: f32) -> Result<(), Fault> {
        let same = self.slot.as_float().map(f32::to_bits) == Ok(number.to_bits());
        self.notes.wide.is_lossy |= number.is_nan();
        self.scalar(same, number.into())
    }

    #[inline]
    fn serialize_f64(self, number: f64) -> Result<(), Fault> {
        self.notes.wide.note_float(number);
        self.serialize_f32(number as f32)
    }

    fn serialize_char(self, letter: char) -> Result<(), Fault> {
        let same = self.slot.as_char() == Ok(letter);
        self.scalar(same, letter.into())
    }

    fn serialize_str(mut self, text: &str) -> Result<(), Fault> {
        if !self.slot.as_immutable_string_ref().is_ok_and(|old| *old == text) {
            self.replace(text.into());
        }
        Ok(())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), Fault> {
        self.collect_seq(bytes)
    }

    #[inline]
    fn serialize_none(self) -> Result<(), Fault> {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(mut self, value: &T) -> Result<(), Fault> {
        self.notes.on(self.slot).put(value)?;
        self.notes.wide.is_lossy |= self.slot.is_unit();
        Ok(())
    }

    #[inline]
    fn serialize_unit(self) -> Result<(), Fault> {
        let same = self.slot.is_unit();
        self.scalar(same, Dynamic::UNIT)
    }

    /// An empty map, since `()` stands for an optional Attribute that is absent.
    fn serialize_unit_struct(self, _: &'static str) -> Result<(), Fault> {
        ser::SerializeStruct::end(self.record())
    }

    fn serialize_unit_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
    ) -> Result<(), Fault> {
        self.serialize_str(name)
    }

    #[inline]
    fn serialize_newtype_struct<T>(self, _: &'static str, value: &T) -> Result<(), Fault>
    where
        T: Serialize + ?Sized,
    {
        self.put(value)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        mut self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<(), Fault> {
        self.variant(variant, |inner| inner.put(value))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<List<'a>, Fault> {
        Ok(self.list())
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<List<'a>, Fault> {
        Ok(self.list())
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<List<'a>, Fault> {
        Ok(self.list())
    }

    fn serialize_tuple_variant(
        mut self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<List<'a>, Fault> {
        self.variant(variant, |inner| inner.list().len);
        Ok(List { into: self, variant: Some(variant), len: 0 })
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Table<'a>, Fault> {
        self.notes.wide.is_lossy = true;
        Ok(Table { into: self.record().into, keys: Vec::new() })
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Record<'a>, Fault> {
        Ok(self.record())
    }

    fn serialize_struct_variant(
        mut self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Record<'a>, Fault> {
        self.variant(variant, |inner| drop(inner.record()));
        Ok(Record { into: self, variant: Some(variant), keys: SmallVec::new() })
    }
}

struct List<'a> {
    into: ToScript<'a>,
    variant: Option<&'static str>,
    len: usize,
}

macro_rules! lists {
    ($($list:ident $method:ident)*) => {$(
        impl ser::$list for List<'_> {
            type Ok = ();
            type Error = Fault;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
                let at = self.len;
                self.len += 1;
                self.into.notes.wide.shown += 1;
                self.into.inside(self.variant, |ToScript { slot, mut notes }| {
                    let mut items = slot.as_array_mut().expect("a list is an array");
                    if at == items.len() {
                        *notes.changed = true;
                        items.push(Dynamic::UNIT);
                    }
                    notes.on(&mut items[at]).put(value).map_err(|fault| fault.at(at))
                })
            }

            #[inline]
            fn end(mut self) -> Result<(), Fault> {
                self.into.inside(self.variant, |ToScript { slot, notes }| {
                    let mut items = slot.as_array_mut().expect("a list is an array");
                    *notes.changed |= items.len() != self.len;
                    items.truncate(self.len);
                });
                Ok(())
            }
        }
    )*};
}
lists! {
    SerializeSeq serialize_element SerializeTuple serialize_element
    SerializeTupleStruct serialize_field SerializeTupleVariant serialize_field
}

struct Record<'a> {
    into: ToScript<'a>,
    variant: Option<&'static str>,
    keys: SmallVec<[&'static str; 8]>,
}

macro_rules! records {
    ($($record:ident)*) => {$(
        impl ser::$record for Record<'_> {
            type Ok = ();
            type Error = Fault;

            #[inline]
            fn serialize_field<T>(&mut self, key: &'static str, value: &T) -> Result<(), Fault>
            where
                T: Serialize + ?Sized,
            {
                self.keys.push(key);
                self.into.inside(self.variant, |into| into.entry(key, value))
            }

            #[inline]
            fn end(mut self) -> Result<(), Fault> {
                let known = |key: &str| self.keys.contains(&key);
                self.into.inside(self.variant, |into| into.prune(self.keys.len(), known));
                Ok(())
            }
        }
    )*};
}
records!(SerializeStruct SerializeStructVariant);

/// A Rust map. A script's keys are strings, so other keys are written as text.
struct Table<'a> {
    into: ToScript<'a>,
    keys: Vec<String>,
}

impl ser::SerializeMap for Table<'_> {
    type Ok = ();
    type Error = Fault;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Fault> {
        let mut plain = Dynamic::UNIT;
        let notes = Notes { changed: &mut false, wide: self.into.notes.wide };
        key.serialize(ToScript { slot: &mut plain, notes })?;
        if !(plain.is_string() || plain.is_int() || plain.is_char()) {
            return Err(Fault::new(
                "a script can see a map only if its keys are strings or integers",
            ));
        }
        self.keys.push(plain.to_string());
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Fault> {
        let key =
            self.keys.last().ok_or_else(|| Fault::new("a map's value came before its key"))?;
        self.into.inside(None, |into| into.entry(key, value))
    }

    fn end(mut self) -> Result<(), Fault> {
        self.keys.sort_unstable();
        let known = |key: &str| self.keys.binary_search_by(|known| (**known).cmp(key)).is_ok();
        self.into.prune(self.keys.len(), known);
        Ok(())
    }
}
