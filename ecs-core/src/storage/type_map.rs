//! A few values, each found by its type.

use super::value::{Stored, ValueType};
use super::values::Values;

/// At most one value of each type. It is a list, since it holds one for each extension at most. A
/// look-up makes no call, as one through `dyn Any` would, for each spawn of a definition has two.
#[derive(Default)]
pub(crate) struct TypeMap(Vec<Values>);

struct Held<T>(T);

impl<T: 'static> Stored for Held<T> {
    const BOXED: bool = false;
}

impl TypeMap {
    /// Adds the first value of its type.
    pub(crate) fn add<T: Send + Sync + 'static>(&mut self, value: T) {
        assert!(self.get::<T>().is_none());
        let mut one = Values::new(const { &ValueType::of::<Held<T>>() });
        one.push(Held(value));
        self.0.push(one);
    }

    /// The value of its type, which is added if there is none.
    #[inline]
    pub(crate) fn or_default<T: Default + Send + Sync + 'static>(&mut self) -> &mut T {
        if self.get::<T>().is_none() {
            self.add(T::default());
        }
        self.get_mut().expect("it has just been added")
    }

    #[inline]
    pub(crate) fn get<T: 'static>(&self) -> Option<&T> {
        self.0.iter().find_map(|one| Some(&one.get(0)?.try_get::<Held<T>>()?.0))
    }

    #[inline]
    pub(crate) fn get_mut<T: 'static>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find_map(|one| Some(&mut one.get_mut(0)?.try_get::<Held<T>>()?.0))
    }
}
