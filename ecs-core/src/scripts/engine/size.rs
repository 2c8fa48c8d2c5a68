//! How large a script's value is, and what that costs in units of work.
//!
//! A unit takes about as long as one operation of the interpreter.

use crate::scripts::limits;
use rhai::Dynamic;

#[derive(Clone, Copy)]
pub(super) struct Size {
    /// Those of its arrays and blobs.
    pub(super) items: u64,
    /// Those of its maps.
    pub(super) entries: u64,
    /// The bytes of its strings, and those of the longest.
    pub(super) text: u64,
    pub(super) longest: u64,
    /// The bytes of its keys, apart from what fits in their entries.
    pub(super) keys: u64,
}

impl Size {
    pub(super) const NONE: Self = Self { items: 0, entries: 0, text: 0, longest: 0, keys: 0 };

    /// Whether a copy of `value` costs the same whatever it holds. Strings are shared.
    #[inline]
    pub(super) fn is_single(value: &Dynamic) -> bool {
        !(value.is_array() || value.is_map() || value.is_blob())
    }

    /// `None` if it nests too deeply.
    pub(super) fn of(value: &Dynamic) -> Option<Self> {
        let mut size = Self::NONE;
        size.add(value, 0).map(|()| size)
    }

    fn add(&mut self, value: &Dynamic, depth: usize) -> Option<()> {
        // `this` is one level more than what it holds, and a row of `others` two.
        if depth > limits::VALUE_DEPTH + 2 {
            return None;
        }
        if let Ok(items) = value.as_array_ref() {
            self.items += items.len() as u64;
            items.iter().try_for_each(|item| self.add(item, depth + 1))?;
        } else if let Ok(map) = value.as_map_ref() {
            self.entries += map.len() as u64;
            for (key, item) in map.iter() {
                self.keys += key.len().saturating_sub(24) as u64;
                self.add(item, depth + 1)?;
            }
        } else if let Ok(text) = value.as_immutable_string_ref() {
            self.text += text.len() as u64;
            self.longest = self.longest.max(text.len() as u64);
        } else if let Ok(blob) = value.as_blob_ref() {
            self.items += blob.len() as u64;
        }
        Some(())
    }

    /// The larger of the two in each respect.
    pub(super) fn max(self, other: Self) -> Self {
        Self {
            items: self.items.max(other.items),
            entries: self.entries.max(other.entries),
            text: self.text.max(other.text),
            longest: self.longest.max(other.longest),
            keys: self.keys.max(other.keys),
        }
    }

    /// That of `count` such values.
    pub(super) fn times(self, count: u64) -> Self {
        let [items, entries, text, keys] =
            [self.items, self.entries, self.text, self.keys].map(|it| it.saturating_mul(count));
        Self { items, entries, text, keys, ..self }
    }

    /// The work of making a copy, weighing it and dropping it.
    pub(super) fn of_copy(self) -> u64 {
        self.items / 2 + 2 * self.entries + (self.text + self.keys) / 256
    }

    /// The work of a function that looks at every part of it.
    pub(super) fn of_scan(self) -> u64 {
        2 * (self.items + self.entries) + (self.text + self.keys) / 16
    }
}
