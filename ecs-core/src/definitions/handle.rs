//! The handle that names a definition.

use crate::base::hash::{combine, name_key};
use crate::engine::state::unpoisoned;
use ecs_format::limit;
use ecs_format::node::normal;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Mutex;

/// The name of a definition, in a form that is cheap to copy and to look up.
///
/// It belongs to no world and no version of a file, so it stays good through reloads, copies and
/// saves. In files and saves it is written as the name, and a load checks that each name in a file
/// is defined.
///
/// As an entry of `spawns`, it lets a Behavior or System call
/// [`spawn_definition`](crate::Cx::spawn_definition) and
/// [`apply_definition`](crate::Cx::apply_definition).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Definition {
    name: &'static str,
    key: u64,
}

/// The key of a definition, which differs from that of a prefab of the same name. Saves hold these.
#[inline]
pub(crate) const fn key_of(name: &str) -> u64 {
    combine(name_key(name), 0xDEF)
}

impl Definition {
    /// The handle for `name`, whether or not a world has such a definition yet.
    pub const fn named(name: &'static str) -> Self {
        Self { name, key: key_of(name) }
    }

    /// The definition's name.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The handle for a name from a definition file. Each distinct name is kept for good.
    pub(crate) fn intern(name: &str) -> Self {
        Self::named(unpoisoned(NAMES.lock()).intern(normal(name)))
    }

    /// The handle for a name from anywhere else, unless it is new and there is no room for more.
    fn admit(name: &str) -> Option<Self> {
        unpoisoned(NAMES.lock()).admit(normal(name)).map(Self::named)
    }
}

/// The names that handles refer to. A handle is `Copy`, so no name can ever be freed. Hence those
/// that no file has are limited, or saves and peers could fill the memory with them.
struct Names {
    /// Each with whether a definition file has had it.
    all: BTreeMap<&'static str, bool>,
    /// What the others cost.
    stray_bytes: usize,
}

static NAMES: Mutex<Names> = Mutex::new(Names { all: BTreeMap::new(), stray_bytes: 0 });

impl Names {
    const MOST_STRAY_BYTES: usize = 1 << 20;

    fn cost(name: &str) -> usize {
        name.len() + 32
    }

    fn intern(&mut self, name: String) -> &'static str {
        let name = self.all.get_key_value(&*name).map_or_else(|| &*name.leak(), |known| *known.0);
        if self.all.insert(name, true) == Some(false) {
            self.stray_bytes -= Self::cost(name);
        }
        name
    }

    fn admit(&mut self, name: String) -> Option<&'static str> {
        if let Some((&name, _)) = self.all.get_key_value(&*name) {
            return Some(name);
        }
        let bytes = self.stray_bytes + Self::cost(&name);
        self.stray_bytes = Some(bytes).filter(|&bytes| bytes <= Self::MOST_STRAY_BYTES)?;
        let name = Box::leak(name.into_boxed_str());
        self.all.insert(name, false);
        Some(name)
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Definition({:?})", self.name)
    }
}

impl Serialize for Definition {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for Definition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        if name.chars().count() > limit::NAME_CHARS {
            let most = limit::NAME_CHARS;
            return Err(D::Error::custom(format!(
                "a definition's name has at most {most} characters"
            )));
        }
        let is_in_file = MENTIONED.with_borrow(Option::is_some);
        let definition = if is_in_file { Some(Self::intern(&name)) } else { Self::admit(&name) };
        let definition = definition.ok_or_else(|| {
            D::Error::custom(format_args!(
                "no definition is named `{name}`, and the limit of {} MiB of such names is reached; \
                 load the definitions first",
                Names::MOST_STRAY_BYTES >> 20
            ))
        })?;
        MENTIONED.with_borrow_mut(|list| list.iter_mut().for_each(|list| list.push(definition)));
        Ok(definition)
    }
}

thread_local! {
    /// serde buffers tagged enums and flattened fields, so only the handle's own `Deserialize` is
    /// sure to see every name.
    static MENTIONED: RefCell<Option<Vec<Definition>>> = const { RefCell::new(None) };
}

/// Runs `read`, and lists the handles that it deserializes.
pub(crate) fn mentioned<T>(read: impl FnOnce() -> T) -> (T, Vec<Definition>) {
    struct Stop;

    impl Drop for Stop {
        fn drop(&mut self) {
            MENTIONED.set(None);
        }
    }

    let _stop = Stop;
    MENTIONED.set(Some(Vec::new()));
    (read(), MENTIONED.take().unwrap_or_default())
}

/// The key and the name.
#[inline(always)]
pub(crate) fn identify(which: &impl Named) -> (u64, &str) {
    which.identify()
}

mod sealed {
    pub trait Sealed {
        /// The key and the name.
        fn identify(&self) -> (u64, &str);
    }
}

/// What says which definition is meant: a [`Definition`], or its name as a string.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name a definition",
    note = "pass a `Definition` or a `&str`"
)]
pub trait Named: sealed::Sealed {}

impl<T: sealed::Sealed + ?Sized> Named for T {}

impl sealed::Sealed for Definition {
    #[inline(always)]
    fn identify(&self) -> (u64, &str) {
        (self.key, self.name)
    }
}

impl sealed::Sealed for str {
    #[inline(always)]
    fn identify(&self) -> (u64, &str) {
        (key_of(self), self)
    }
}

impl sealed::Sealed for String {
    #[inline(always)]
    fn identify(&self) -> (u64, &str) {
        (key_of(self), self)
    }
}

impl<T: sealed::Sealed + ?Sized> sealed::Sealed for &T {
    #[inline(always)]
    fn identify(&self) -> (u64, &str) {
        (**self).identify()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_that_no_file_has_are_limited() {
        let mut names = Names { all: BTreeMap::new(), stray_bytes: 0 };
        let name = |at: usize| format!("{at:0>96}");
        let admitted = (0..20_000).take_while(|&at| names.admit(name(at)).is_some()).count();
        assert_eq!(admitted, 8192);
        assert!(names.admit(name(0)).is_some());

        // A file's names are always taken, and one that was a stray gives its room back.
        names.intern(name(9000));
        assert!(names.admit(name(9000)).is_some() && names.admit(name(9001)).is_none());
        names.intern(name(0));
        assert!(names.admit(name(9001)).is_some());
    }
}
