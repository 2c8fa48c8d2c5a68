//! Output events, kept for the host.

use crate::base::entity::Entity;
use crate::storage::value::{ValueRef, ValueType};
use crate::storage::values::{self, Values};
use std::fmt;

/// The events of one type that the host has yet to drain.
pub(crate) struct Outputs {
    /// One for each of `events`.
    targets: Vec<Option<Entity>>,
    events: Values,
}

impl Outputs {
    pub(crate) fn new(ty: &'static ValueType) -> Self {
        Self { targets: Vec::new(), events: Values::new(ty) }
    }

    /// Keeps the last of `events`.
    pub(crate) fn keep(&mut self, target: Option<Entity>, events: &mut Values) {
        self.events.take_last(events);
        self.targets.push(target);
    }

    pub(crate) fn len(&self) -> usize {
        self.targets.len()
    }

    pub(crate) fn get(&self, at: usize) -> Option<(Option<Entity>, ValueRef<'_>)> {
        Some((*self.targets.get(at)?, self.events.get(at)?))
    }

    #[inline]
    pub(crate) fn drain<E: 'static>(&mut self) -> Drain<'_, E> {
        Drain { events: self.events.drain(), targets: self.targets.drain(..) }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.targets.shrink_to_fit();
        self.events.shrink_to_fit();
    }

    /// Becomes equal to `source`, in the memory that it has. After a panic it has some of the
    /// events of one or the other.
    pub(crate) fn copy(&mut self, source: &Self) {
        while self.targets.pop().is_some() {
            self.events.drop_last();
        }
        for (target, event) in (0..).map_while(|at| source.get(at)) {
            self.events.push_clone(event);
            self.targets.push(target);
        }
    }
}

/// The output events that [`World::drain`](crate::World::drain) hands over, each with its target.
pub struct Drain<'a, E> {
    targets: std::vec::Drain<'a, Option<Entity>>,
    events: values::Drain<'a, E>,
}

impl<E> Iterator for Drain<'_, E> {
    type Item = (Option<Entity>, E);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.targets.next()?, self.events.next()?))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.targets.size_hint()
    }
}

impl<E> DoubleEndedIterator for Drain<'_, E> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        Some((self.targets.next_back()?, self.events.next_back()?))
    }
}

impl<E> ExactSizeIterator for Drain<'_, E> {}

impl<E> std::iter::FusedIterator for Drain<'_, E> {}

impl<E: fmt::Debug> fmt::Debug for Drain<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rest: Vec<_> = self.targets.as_slice().iter().zip(self.events.remaining()).collect();
        f.debug_tuple("Drain").field(&rest).finish()
    }
}
