//! A few values, each found by its type.

use std::any::{Any, TypeId};

/// At most one value of each type. It is a list, since it holds one for each extension at most.
#[derive(Default)]
pub(crate) struct TypeMap(Vec<(TypeId, Box<dyn Any + Send + Sync>)>);

impl TypeMap {
    /// Adds the first value of its type.
    pub(crate) fn add<T: Any + Send + Sync>(&mut self, value: T) {
        assert!(self.get::<T>().is_none());
        self.0.push((TypeId::of::<T>(), Box::new(value)));
    }

    #[inline]
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        self.0.iter().find(|(id, _)| *id == TypeId::of::<T>())?.1.downcast_ref()
    }

    #[inline]
    pub(crate) fn get_mut<T: Any>(&mut self) -> Option<&mut T> {
        self.0.iter_mut().find(|(id, _)| *id == TypeId::of::<T>())?.1.downcast_mut()
    }
}
